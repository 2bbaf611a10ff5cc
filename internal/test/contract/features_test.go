package contract

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

const (
	hostsPage  = "../../../docs/reference/hosts.md"
	tableStart = "<!-- Generated from the host values: UPDATE_DOCS=1 go test ./internal/test/contract -->\n\n"
)

// feature is a column of the manual's table. Its cell is empty where a host cannot do that.
type feature struct {
	name string
	cell func(*host.Host) string
}

func when(can bool, text string) string {
	if can {
		return text
	}
	return ""
}

func hears(h *host.Host, kind host.Kind) bool { return slices.Contains(h.Hears, kind) }

func sends(h *host.Host, kinds ...host.Kind) bool {
	return slices.ContainsFunc(h.Events, func(on host.On) bool { return slices.Contains(kinds, on.Kind) })
}

var features = []feature{
	{"Banner", func(h *host.Host) string { return h.Banner }},
	{"Context at a start", func(h *host.Host) string { return when(hears(h, host.Start), "yes") }},
	{"Recall by prompt", func(h *host.Host) string { return when(hears(h, host.Prompt), "yes") }},
	{"Recall by file", func(h *host.Host) string {
		return cmp.Or(when(hears(h, host.BeforeTool), "before the tool"), when(hears(h, host.AfterTool), "after the tool"))
	}},
	{"Saves with no prompt", func(h *host.Host) string {
		if h.Server == nil {
			return ""
		}
		sure := h.Server.Unasked || slices.ContainsFunc(h.Server.Approvals, func(rules host.Rules) bool { return !rules.IfPresent })
		return cmp.Or(when(sure, "yes"), when(len(h.Server.Approvals) > 0, "if you keep an allow-list"))
	}},
	{"`past`, and resuming", func(h *host.Host) string {
		command := h.ResumeCommand("ID")
		return when(command != "", "`"+command+"`")
	}},
	{"Status shows an approval", func(h *host.Host) string { return when(sends(h, host.Permission, host.Notification), "yes") }},
	{"Telemetry question", func(h *host.Host) string {
		return map[host.Asking]string{host.InDialog: "a dialog", host.InMessage: "a list", host.ThroughModel: "through the model"}[h.Asks]
	}},
}

func featureTable() string {
	row := func(first string, cell func(feature) string) string {
		cells := []string{first}
		for _, f := range features {
			cells = append(cells, cell(f))
		}
		return "| " + strings.Join(cells, " | ") + " |\n"
	}
	rows := []string{row("Host", func(f feature) string { return f.name }), "|" + strings.Repeat("---|", len(features)+1) + "\n"}
	for _, h := range all.Hosts {
		rows = append(rows, row(h.Title, func(f feature) string { return cmp.Or(f.cell(h), "**no**") }))
	}
	return strings.Join(rows, "")
}

func TestTheManualsTableOfHostsIsCurrent(t *testing.T) {
	page, err := store.ReadText(hostsPage, store.MaxConfig)
	before, rest, found := strings.Cut(strings.ReplaceAll(page, "\r\n", "\n"), tableStart)
	if err != nil || !found {
		t.Fatalf("%s has no table: %v", hostsPage, err)
	}
	table, after, _ := strings.Cut(rest, "\n\n")
	switch want := featureTable(); {
	case table+"\n" == want:
	case os.Getenv("UPDATE_DOCS") == "":
		t.Errorf("run with UPDATE_DOCS=1, which writes:\n%s", want)
	default:
		if err := store.WriteFile(hostsPage, store.Shared, []byte(before+tableStart+want+"\n"+after)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryHostIsOnTheTelemetryAllowList(t *testing.T) {
	list, err := store.ReadText("../../../telemetry/record.go", store.MaxConfig)
	for _, name := range all.Names() {
		if !strings.Contains(list, strconv.Quote(name)) {
			t.Errorf("%s is not: %v", name, err)
		}
	}
}
