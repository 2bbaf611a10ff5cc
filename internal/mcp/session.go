package mcp

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func (s *server) envIn(dir string) *project.Env {
	env := project.NewEnv("", dir, s.Program, s.Now(), s.Getenv)
	all.KeepOwnFolders(env)
	return env
}

// firstProject returns the surroundings in the first of the folders that is in a project, or nil.
func (s *server) firstProject(folders ...string) *project.Env {
	for _, folder := range folders {
		if env := s.envIn(folder); filepath.IsAbs(folder) {
			if _, ok := env.Project(); ok {
				return env
			}
		}
	}
	return nil
}

// locate finds the session that calls. Not every host starts a server where the session works.
func (s *server) locate(meta store.Value) (env *project.Env, sessionID string) {
	var named, fallbacks []string
	for _, h := range all.Hosts {
		if h.Server != nil && h.Server.Caller != nil {
			caller := h.Server.Caller(meta, s.Getenv)
			named, fallbacks, sessionID = append(named, caller.Folders...), append(fallbacks, caller.Fallback), cmp.Or(sessionID, caller.SessionID)
		}
	}
	here := s.envIn(s.Dir)
	if found, ok := here.Project(); s.Fixed || ok && slices.Contains(named, found.Root) {
		return here, sessionID
	}
	return cmp.Or(s.firstProject(slices.Concat(named, []string{s.Dir}, fallbacks)...), here), sessionID
}

// followFiles lets a session in a folder of repositories save in the one that holds the
// files. Unlike the command, it reaches none outside that folder, since nobody was asked.
func followFiles(env *project.Env, paths []string) {
	dir, _ := filepath.EvalSymlinks(env.Dir)
	within := project.At(dir)
	for _, path := range paths {
		rel, inside := within.Rel(dir, path)
		if _, err := within.Resolve(rel); !inside || err != nil {
			return
		}
	}
	env.FollowFiles(paths)
}

// inRoots asks the client for its folders.
func (s *server) inRoots() *project.Env {
	if !s.hasRoots || s.Fixed {
		return nil
	}
	var folders []string
	for root := range s.ask("roots/list").Get("roots").Items() {
		if uri, err := url.Parse(root.Get("uri").Text()); err == nil && uri.Scheme == "file" {
			path := filepath.FromSlash(uri.Path)
			folders = append(folders, path, strings.TrimPrefix(path, `\`)) // as in \c:\Users
		}
	}
	return s.firstProject(folders...)
}

const purpose = "This project's memory, which all its sessions and coding agents share. Call " + host.RecallTool +
	" before you debug or change unfamiliar code, and " + host.SessionsTool + " for what was said in earlier sessions. Call " +
	host.RememberTool + " when the user corrects you, or you find out something that a later session would have to find out again."

// instructions carry what a start tells the model, unless our hooks tell this client's.
func (s *server) instructions(ctx context.Context, client store.Value) string {
	env, _ := s.locate("")
	name := strings.ToLower(client.Get("name").Text())
	hooked := slices.ContainsFunc(all.Hosts, func(h *host.Host) bool {
		return h.Server != nil && h.Server.Client != "" && strings.HasPrefix(name+"-", h.Server.Client+"-") && runsHooks(env, h)
	})
	if hooked {
		return purpose
	}
	options := phases.Options{Getenv: s.Getenv, Now: env.Now, Program: s.Program, Only: []string{"steering", "continuity", "memory-context"}, Tools: true}
	return cmp.Or(phases.Run(ctx, phases.Event{Dir: env.Dir}, options).Context, purpose)
}

func runsHooks(env *project.Env, h *host.Host) bool {
	settings := h.Settings(env)
	return settings.TurnOn == "" && settings.TrustFolder == "" && slices.ContainsFunc(install.Registrations(env, h, settings.Files), func(r install.Registration) bool {
		return settings.Trust == nil || slices.ContainsFunc(r.Hooks, func(hook install.Hook) bool { return settings.Trust(r.File, hook.Entry) != "" })
	})
}
