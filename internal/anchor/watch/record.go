package watch

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/symbol"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Note is what may name things.
type Note struct {
	Text string
	// Files are files and folders that it is about, from the project's root.
	Files []string
	// Near are files where its identifiers are likely to be.
	Near []string
}

// A catalog finds the project's files and folders by how a note writes them.
type catalog struct {
	project project.Project
	files   []string
	// byName has each under its last name. A folder's ends in a slash, as its path does.
	byName   map[string][]string
	recorded map[string]Name
	reader   reader
}

// Record returns, for each note, the names in it that exist in the project. Dir is the folder in which they were
// written. In a large project, an identifier that is not found within the time limit is left out.
func Record(p project.Project, dir string, notes []Note, limit time.Duration) [][]Name {
	deadline, all := time.Now().Add(limit), make([][]Name, len(notes))
	mentions, some := make([][]mention, len(notes)), false
	for i, note := range notes {
		mentions[i] = mentionsIn(note.Text)
		some = some || len(mentions[i])+len(note.Files) > 0
	}
	if !some {
		return all
	}
	c := newCatalog(p)
	defer c.reader.close()
	here, _ := p.Rel(dir, ".")
	here = strings.TrimPrefix(here+"/", "./")
	near, symbols := []string{here}, make([][]string, len(notes))
	for i, note := range notes {
		for _, file := range note.Files {
			all[i] = addName(all[i], c.exact(file))
		}
		for _, m := range mentions[i] {
			name := c.mentioned(m.path, here)
			if all[i] = addName(all[i], name); name.Path == "" {
				symbols[i] = append(symbols[i], m.symbols...)
			}
		}
		near = append(near, note.Near...)
		for _, name := range all[i] {
			near = append(near, name.Path)
		}
	}
	places := placesOf(p, slices.Concat(symbols...), nearestFirst(c.files, near), deadline)
	for i := range notes {
		for _, symbol := range symbols[i] {
			all[i] = addName(all[i], Name{Symbol: symbol, Path: places[symbol]})
		}
	}
	return all
}

func addName(names []Name, name Name) []Name {
	if name.Path == "" || len(names) == MaxNames || slices.ContainsFunc(names, func(n Name) bool { return n.String() == name.String() }) {
		return names
	}
	return append(names, name)
}

// placesOf returns for each symbol the first of the files that has it.
func placesOf(p project.Project, symbols, files []string, deadline time.Time) map[string]string {
	if len(symbols) == 0 {
		return nil
	}
	wanted := newSieve(symbols)
	var first firsts[string]
	scan(p, files, deadline, func(number int, text []byte) bool {
		k := kindOf(files[number])
		held := slices.DeleteFunc(wanted.heldBy(text, k), func(symbol string) bool {
			return k == prose && !strings.Contains(symbol, "_") && symbol[0] < 'a' // in prose alone, PascalCase is some product's name
		})
		return len(held) > 0 && first.note(number, held) == len(wanted.symbols)
	})
	places := map[string]string{}
	for symbol, number := range first.found {
		places[symbol] = files[number]
	}
	return places
}

func newCatalog(p project.Project) *catalog {
	files, _ := listFiles(p)
	return catalogOf(p, files)
}

func catalogOf(p project.Project, files []string) *catalog {
	c := &catalog{project: p, files: files, byName: make(map[string][]string, len(files)/2), recorded: map[string]Name{}, reader: reader{project: p}}
	folders := map[string]bool{"": true}
	for _, file := range files {
		c.byName[lastName(file)] = append(c.byName[lastName(file)], file)
		for folder := folderOf(file); !folders[folder]; folder = folderOf(folder[:len(folder)-1]) {
			folders[folder], c.byName[lastName(folder)] = true, append(c.byName[lastName(folder)], folder)
		}
	}
	return c
}

func lastName(name string) string {
	return name[strings.LastIndexByte(strings.TrimSuffix(name, "/"), '/')+1:]
}

// exact takes a file or a folder by its whole path. The Name is zero if there is none.
func (c *catalog) exact(written string) Name {
	for _, name := range []string{written, strings.TrimSuffix(written, "/") + "/"} {
		if slices.Contains(c.byName[lastName(name)], name) && exists(c.project, name) {
			return c.name(name)
		}
	}
	return Name{}
}

// mentioned also takes a path's end, such as a file's name alone.
func (c *catalog) mentioned(written, here string) Name {
	if written == "" {
		return Name{}
	}
	folder := strings.Contains(written, "/") // a word alone is too often a folder's name by chance
	written = path.Clean(strings.TrimPrefix(written, filepath.ToSlash(c.project.Root[len(filepath.VolumeName(c.project.Root)):])+"/"))
	for _, whole := range []string{path.Join(here, written), written} {
		if name := c.exact(whole); name.Path != "" && (folder || !name.isFolder()) {
			return name
		}
	}
	end := "/" + written
	found := slices.Clone(c.byName[lastName(written)])
	if folder {
		found = append(found, c.byName[lastName(written)+"/"]...)
	}
	found = slices.DeleteFunc(found, func(name string) bool { return !strings.HasSuffix(strings.TrimSuffix(name, "/"), end) })
	i := slices.IndexFunc(found, func(name string) bool { return exists(c.project, name) })
	if i < 0 {
		return Name{}
	}
	name := c.name(found[i])
	if len(found) > 1 {
		return Name{Path: name.Path} // the note may mean any of them
	}
	return name
}

func (c *catalog) name(name string) Name {
	const mostNeighbours = 8
	if known, ok := c.recorded[name]; ok {
		return known
	}
	file := name
	if strings.HasSuffix(name, "/") {
		if i := slices.IndexFunc(c.files, func(f string) bool { return strings.HasPrefix(f, name) && kindOf(f) == code }); i >= 0 {
			file = c.files[i]
		}
	}
	neighbours, read, folder := map[uint32]bool{}, 0, folderOf(file)
	others := slices.Clone(c.byName[lastName(file)][:min(len(c.byName[lastName(file)]), mostNeighbours/2)])
	entries, _ := c.project.List(folder + ".") // without them the sketch is only less choosy
	for _, entry := range entries {
		if path.Ext(entry.Name()) == path.Ext(file) {
			others = append(others, folder+entry.Name())
		}
	}
	for _, other := range others {
		if other != file && read < mostNeighbours {
			read++
			for hash := range lineHashes(c.reader.read(other)) {
				neighbours[hash] = true
			}
		}
	}
	c.recorded[name] = Name{Path: name, Sketch: sketchOf(c.reader.read(file), neighbours).String(), Twinned: len(c.byName[lastName(name)]) > 1}
	return c.recorded[name]
}

// Nearest returns the project's file that a path was likely meant to be, or "": one of that name
// in another folder, or one beside it whose name differs by a slip of the keyboard.
func Nearest(p project.Project, absent string) string {
	files, _ := listFiles(p)
	letters := func(name string) string { return string(slices.Sorted(slices.Values([]byte(strings.ToLower(name))))) }
	name, nearest := path.Base(absent), ""
	for _, file := range files {
		switch other := path.Base(file); {
		case file == absent:
		case folderOf(file) == folderOf(absent) && (letters(other) == letters(name) || symbol.EditDistance(name, other) <= 1):
			return file
		case other == name && nearest == "":
			nearest = file
		}
	}
	return nearest
}
