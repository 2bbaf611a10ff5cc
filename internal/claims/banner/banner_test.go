package banner

import (
	"errors"
	"strings"
	"testing"
)

const nonce = "a1b2c0de"

func stale(text string, layout Layout) Content {
	return Content{Entries: []Entry{{Status: "code:changed", ID: "prop_1", Text: text}}, Status: "code:changed", Layout: layout}
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func stamp(t failer, path, text string, c Content) string {
	t.Helper()
	stamped, _, err := Parse(path, text, nonce).Stamp(c)
	if err != nil {
		t.Fatalf("stamping %s: %v", path, err)
	}
	return stamped
}

func TestVisibleLayout(t *testing.T) {
	pointer := stale("Twelve shelves.", Visible)
	pointer.Command = "list them"
	for name, c := range map[string]struct {
		content Content
		want    string
	}{
		"entries": {stale("Twelve shelves.", Visible), `<!-- HIBI:BEGIN v1 a1b2c0de -->
> [!WARNING]
> STALE DOCUMENT — 1 suspect claim(s) — re-verify before trusting.
>
> [code:changed] (prop_1) Twelve shelves.
<!-- HIBI:END v1 a1b2c0de sha=d22f407a -->

# Kiln
`},
		"pointer": {pointer, "<!-- HIBI:BEGIN v1 a1b2c0de -->\n> STALE — 1 claim(s); run `list them`\n<!-- HIBI:END v1 a1b2c0de sha=8bf4921f -->\n\n# Kiln\n"},
	} {
		if got := stamp(t, "guide.md", "# Kiln\n", c.content); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestBannerKeepsItsLayout(t *testing.T) {
	for _, layouts := range [][2]Layout{{Visible, Comment}, {Comment, Visible}} {
		old := stamp(t, "a.md", "text\n", stale("old", layouts[0]))
		if got, want := stamp(t, "a.md", old, stale("new", layouts[1])), stamp(t, "a.md", "text\n", stale("new", layouts[0])); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestPlacement(t *testing.T) {
	for _, c := range []struct{ path, above, below, opening string }{
		{"a.py", "#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\n", "x = 1\n", "# HIBI:BEGIN"},
		{"a.py", "# a note\n# coding=utf-8\n", "x = 1\n", "# HIBI:BEGIN"},
		{"a.py", "", "x = 1\n# coding=utf-8\n", "# HIBI:BEGIN"},
		{"a.yaml", "", "---\na: 1\n---\n", "# HIBI:BEGIN"},
		{"a.rs", "", "#![no_std]\n", "// HIBI:BEGIN"},
		{"bin/run", "#!/bin/sh\n", "true\n", "# HIBI:BEGIN"},
		{"bin/run", "#!/usr/bin/env node\n", "run()\n", "// HIBI:BEGIN"},
		{"Dockerfile", "# syntax=docker/dockerfile:1\n# escape=`\n", "FROM scratch\n", "# HIBI:BEGIN"},
		{"a.php", "<?php\n", "echo 1;\n", "// HIBI:BEGIN"},
		{"a.sql", "", "select 1;\n", "-- HIBI:BEGIN"},
		{"a.css", "@charset \"utf-8\";\n", "a {}\n", "/*\nHIBI:BEGIN"},
		{"a.SVG", "<?xml version=\"1.0\"?>\n", "<svg/>\n", "<!--\nHIBI:BEGIN"},
		{"a.xml", "<?xml version=\"1.0\"?>", "<a/>", "<!--\nHIBI:BEGIN"},
		{"a.html", "---\nlayout: page\n---\n", "<p>\n", "<!--\nHIBI:BEGIN"},
		{"a.md", "+++\ntitle = 'x'\n+++\n", "text\n", "<!-- HIBI:BEGIN"},
		{"a.md", "---\nprose between two rules\n---\n", "text\n", "<!-- HIBI:BEGIN"},
		{"a.qmd", "---\nPandoc's end\n...\n", "text\n", "<!-- HIBI:BEGIN"},
		{".env.example", "", "A=1\n", "# HIBI:BEGIN"},
		{"Jenkinsfile", "", "pipeline {}\n", "// HIBI:BEGIN"},
		{"a.vb", "", "Dim a\n", "' HIBI:BEGIN"},
		{"a.mdx", "", "text\n", "{/* HIBI:BEGIN"},
		{"a.txt", "", "text\n", "HIBI:BEGIN"},
	} {
		got := stamp(t, c.path, c.above+c.below, stale("x", Visible))
		if !strings.HasPrefix(got, c.above+c.opening) || !strings.HasSuffix(got, "\n\n"+c.below) {
			t.Errorf("%s:\n%s", c.path, got)
		}
	}
}

func TestQuotedTextIsDefused(t *testing.T) {
	for _, c := range []struct{ path, text, quote, want string }{
		{"a.html", "", "a\nb ---> c --!> d <!-- e", "a b --- > c --! > d <! -- e"},
		{"a.md", "", "use --write <script> if a < b", "use --write &lt;script> if a < b"},
		{"a.mdx", "", "{x} < 3", "&#123;x} &lt; 3"},
		{"a.xml", "", "---x", "- - -x"},
		{"a.css", "", "**/", "** /"},
		{"a.php", "<?php\n", "?>", "? >"},
		{"A.java", "", `\u000a`, `\ u000a`},
		{"a.c", "", `ends in \`, `ends in \ .`},
		{"a.js", "", "a\u2028b\x1b[2J\u202e", "a b [2J"},
		{"a.py", "# coding: ascii\n", "é — x", "? - x"},
	} {
		if got := stamp(t, c.path, c.text, stale(c.quote, Visible)); !strings.Contains(got, "(prop_1) "+c.want+"\n") {
			t.Errorf("%s lacks %q:\n%s", c.path, c.want, got)
		}
	}
}

func TestFormatsWithoutCommentsAreRefused(t *testing.T) {
	for path, text := range map[string]string{"a.json": "[]", "a.CSV": "a,b\n", ".eslintrc": "{\n \"a\": 1}", "list": `[{"a": 1}]`, "a.txt": "a\x00b", "a.php": "<p>"} {
		if got, _, err := Parse(path, text, nonce).Stamp(stale("x", Visible)); !errors.Is(err, ErrNoComments) || got != text {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

func TestEdits(t *testing.T) {
	const prose = "# Kiln\n\nText.\n"
	content := stale("Twelve shelves.", Visible)
	good := stamp(t, "a.md", prose, content)
	block := strings.TrimSuffix(good, prose)
	endLine := block[strings.Index(block, "<!-- HIBI:END") : len(block)-1]
	for name, c := range map[string]struct {
		text     string
		tampered bool
	}{
		"a reworded entry":      {strings.Replace(good, "Twelve", "Nine", 1), true},
		"a deleted checksum":    {strings.Replace(good, endLine, "<!-- HIBI:END v1 a1b2c0de -->\n", 1), true},
		"a deleted END":         {strings.Replace(good, endLine, "", 1), true},
		"two banners of merges": {block + good, false},
	} {
		d := Parse("a.md", c.text, nonce)
		if got := stamp(t, "a.md", c.text, content); d.Tampered() != c.tampered || d.Text != prose || got != good {
			t.Errorf("%s: tampered is %v, the text %q, and healed it reads\n%s", name, d.Tampered(), d.Text, got)
		}
	}
	formatted := strings.Replace(strings.Replace(good, "-->\n>", "-->\n\n>", 1), endLine, "\n"+endLine, 1)
	if Parse("a.md", formatted, nonce).Tampered() || stamp(t, "a.md", formatted, content) != formatted {
		t.Error("a formatter's blank lines count as an edit")
	}
}

func TestQuotedBannersAreProse(t *testing.T) {
	block := stamp(t, "a.md", "", stale("x", Comment))
	for _, text := range []string{
		"````\n```\n" + block + "```\n````\n",
		strings.ReplaceAll(block, nonce, "00ff00ff"),
		"See HIBI:BEGIN v1 a1b2c0de\nand HIBI:END v1 a1b2c0de sha=0\n",
		"HIBI:BEGIN v1 a1b2c0de\nis how one begins.\n",
	} {
		if d := Parse("a.md", text, nonce); d.Stamped() || d.Text != text {
			t.Errorf("a banner was found in:\n%s", text)
		}
	}
}

func TestOffsetsSkipOurLines(t *testing.T) {
	raw := stamp(t, "a.md", "---\na: 1\n---\nfirst\nsecond\n", stale("x", Comment))
	d := Parse("a.md", raw, nonce)
	at := strings.Index(d.Text, "second")
	if got := d.TextOffset(strings.Index(raw, "second")); got != at {
		t.Errorf("offset is %d, want %d", got, at)
	}
	if got := d.Line(at); got != 13 {
		t.Errorf("line is %d, want 13, in:\n%s", got, raw)
	}
}
