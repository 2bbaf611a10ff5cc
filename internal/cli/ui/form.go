package ui

import (
	"context"
	"errors"
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"
	"github.com/charmbracelet/lipgloss"
)

// RunForm shows a field, and reports whether it was answered. Esc, Ctrl-C and a hang-up are no answer.
func (a *App) RunForm(ctx context.Context, field huh.Field) (answered bool, err error) {
	keys := huh.NewDefaultKeyMap()
	keys.Quit.SetKeys("ctrl+c", "ctrl+d", "esc")
	keys.Select.Filter.Unbind()
	theme := huh.ThemeBase()
	theme.Focused.Title = lipgloss.NewStyle().Bold(true)

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	form := huh.NewForm(huh.NewGroup(field)).WithKeyMap(keys).WithTheme(theme).
		WithProgramOptions(tea.WithFilter(mendMessage)).WithOutput(a.Out).WithInput(untilHangUp(a.In, hangUp))
	if err = form.RunWithContext(ctx); errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil && err != nil {
		return false, nil
	}
	return err == nil && form.State == huh.StateCompleted, err
}

func mendMessage(_ tea.Model, message tea.Msg) tea.Msg {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		if message.Width == 0 || message.Height == 0 { // as a container's terminal can report
			return tea.WindowSizeMsg{Width: 80, Height: 24}
		}
	case tea.InterruptMsg:
		return tea.QuitMsg{} // an interrupt closes the input while that is still being read
	}
	return message
}

// watchedTerminal tells of the end of its input, at which a form would wait for ever.
type watchedTerminal struct {
	*os.File
	ended func()
}

func untilHangUp(in io.Reader, ended func()) io.Reader {
	if file, ok := in.(*os.File); ok {
		return watchedTerminal{file, ended}
	}
	return in
}

func (t watchedTerminal) Read(p []byte) (int, error) {
	n, err := t.File.Read(p)
	if err != nil {
		t.ended()
	}
	return n, err
}
