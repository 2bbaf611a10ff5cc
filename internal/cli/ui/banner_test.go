package ui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

func TestPaintingABannerChangesNoCharacter(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", " ", "📚 ", "⚠ ", "↪ ", "• ", "└── ", "(", ")", "word", ": all clear", " · last cleanup"})
	rapid.Check(t, func(t *rapid.T) {
		banner := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		if painted := PaintBanner(term.Screen{Colour: true}, banner); ansi.Strip(painted) != banner {
			t.Errorf("%q became %q", banner, painted)
		}
		if plain := PaintBanner(term.Screen{}, banner); plain != banner {
			t.Errorf("without colour %q became %q", banner, plain)
		}
	})
}

func TestALearningsAsideRecedesAndStalenessStandsOut(t *testing.T) {
	want := "  \x1b[36m•\x1b[m f (x) \x1b[2m(0.9, process)\x1b[m\x1b[33m [stale: changed]\x1b[m"
	if got := PaintBanner(term.Screen{Colour: true}, "  • f (x) (0.9, process) [stale: changed]"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
