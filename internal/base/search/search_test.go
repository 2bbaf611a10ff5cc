package search

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

type note struct{ id, title, body string }

func (n note) texts() []Text { return []Text{{Title, n.title}, {Body, n.body}} }

func (b *Builder) segment() *Segment {
	var content bytes.Buffer
	size, _ := b.WriteTo(&content) // a buffer takes every write
	segment, _ := Open(bytes.NewReader(content.Bytes()), size)
	return segment
}

var samples = []note{
	{"hook", "webhook idempotency", "The payment provider retries a webhook, so the handler must be idempotent."},
	{"parse", "header parsing", "parseHTTPHeader in net/wire_format.go drops repeated keys."},
	{"lock", "migration lock", "Running migrations twice at once deadlocks; take the advisory lock first."},
	{"tests", "running the tests", "Run the tests with make test, and fix the file that it names."},
	{"paths", "plugin discovery", "Plugins are found under the config path, and never beside the binary."},
	{"cafe", "Café menu", "The menu mentions a lock, among many other things that are of no concern to anybody here."},
	{"cpp", "C++ builds are slow", "See main.c#setup."},
	{"sharp", "C# builds are slow", ""},
	{"zh", "数据库迁移", "迁移之前必须先备份数据库。"},
	{"ja", "キャッシュの削除", "デプロイの後にキャッシュを消すと表示が直る。"},
	{"ko", "배포 순서", "데이터베이스를 먼저 배포한다."},
}

func builderOf(notes []note) *Builder {
	b := NewBuilder()
	for _, n := range notes {
		b.Add(n.texts()...)
	}
	return b
}

func ask(t *testing.T, notes []note, query string, choose func(Results) iter.Seq[Match]) string {
	t.Helper()
	found, err := Index{Segments: []*Segment{builderOf(notes).segment()}}.Search(Parse(query))
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for match := range choose(found) {
		ids = append(ids, notes[match.Doc].id)
	}
	return strings.Join(ids, " ")
}

func TestSearch(t *testing.T) {
	for query, want := range map[string]string{
		"retrying": "hook", "MIGRATE": "lock", "lock": "lock cafe", "cafe": "cafe", "ｗｅｂｈｏｏｋ": "hook",
		"http": "parse", "parse_http_header": "parse", "parsehttpheader": "parse", "wireFormat": "parse", "net/wire_format.go": "parse",
		"C++": "cpp", "c++17": "cpp", "C#": "sharp", "c# builds": "sharp cpp", "c++ builds": "cpp sharp",
		"备份": "zh", "库": "zh", "キャッシュ": "ja", "表示": "ja", "데이터베이스": "ko",
		"the": "", "zebra": "", "": "", "?!": "",
	} {
		if got := ask(t, samples, query, Results.Best); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func strongIn(notes []note) func(Results) iter.Seq[Match] {
	return func(r Results) iter.Seq[Match] { return r.Strong(func(doc int) []Text { return notes[doc].texts() }) }
}

func TestOnlyAStrongMatchAnswersAPrompt(t *testing.T) {
	var log strings.Builder
	for i := range 600 {
		fmt.Fprintf(&log, "trace%d ", i)
	}
	for prompt, want := range map[string]string{
		"why does the payment webhook charge people twice?":           "hook",
		"parseHTTPHeader returns nil":                                 "parse",
		"which config path do plugins use?":                           "paths",
		"the migration deadlocked again":                              "lock",
		"为什么数据库迁移失败了":                                                 "zh",
		"デプロイしたのにキャッシュが残っている":                                         "ja",
		log.String() + "payment provider retries the webhook handler": "hook",

		"print the config path in the crash dialog": "",
		"run the tests and fix the file":            "",
		"add a lock icon to the toolbar":            "",
		"画一个数据库图标":                                  "",
		"キャッシュとは":                                   "",
		"payment " + log.String() + "keys repeated": "",
	} {
		if got := ask(t, samples, prompt, strongIn(samples)); got != want {
			t.Errorf("%.60q recalls %q, want %q", prompt, got, want)
		}
	}
}

// In each pair the same words are shared, and only the second shows more than chance.
func TestWhatMakesAMatchStrong(t *testing.T) {
	const prompt = "the valve sensor drifts after a firmware upgrade overnight"
	weak := note{"n", "", "Each sensor has its own wire and a valve."}
	for name, strong := range map[string]note{
		"in the title": {"n", "sensor, wire, valve", "Each sensor has its own sensor wire."},
		"repeated":     {"n", "", "Each sensor has its sensor wire and a valve, a brass valve."},
		"a phrase":     {"n", "", "Each valve sensor has a wire; so has each sensor."},
	} {
		for want, n := range map[string]note{"": weak, "n": strong} {
			if got := ask(t, []note{n}, prompt, strongIn([]note{n})); got != want {
				t.Errorf("%s: %v is recalled as %q, want %q", name, n, got, want)
			}
		}
	}
	if got := ask(t, []note{weak}, "valve or wire?", strongIn([]note{weak})); got != "n" {
		t.Errorf("two words that are all of a prompt recall %q", got)
	}
	company := []note{{"n", "", "Its firmware has a wire and a valve."}, {"strong", "valve sensor drift", ""}}
	if got := ask(t, company, prompt, strongIn(company)); got != "strong n" {
		t.Errorf("a strong match and a fair one give %q", got)
	}
}

func TestTheListsHoldStems(t *testing.T) {
	for word := range strings.FieldsSeq("always changes continue creating every internal issues only please something trying updated " +
		"components configuration copies directories edges environments examples messages parameters validation variables") {
		if !listed(commonStems+everydayStems, stem(word)) {
			t.Errorf("%s, as %q, is not listed", word, stem(word))
		}
	}
}

// However documents are shared among segments, killed and compacted, they score as the live ones do alone.
func TestSegmentsScoreAsOne(t *testing.T) {
	text := rapid.StringMatching(`([a-f][xz]{1,2} ){0,6}`)
	rapid.Check(t, func(t *rapid.T) {
		var several Index
		var live []note
		var liveDocs []int
		compacted, docs := NewBuilder(), 0
		for range rapid.IntRange(0, 4).Draw(t, "segments") {
			var notes []note
			var dead []int
			for i := range rapid.IntRange(0, 150).Draw(t, "documents") {
				notes = append(notes, note{title: text.Draw(t, "title"), body: text.Draw(t, "body")})
				if rapid.IntRange(0, 4).Draw(t, "fate") == 4 {
					dead, several.Dead = append(dead, i), append(several.Dead, docs)
				} else {
					live, liveDocs = append(live, notes[i]), append(liveDocs, docs)
				}
				docs++
			}
			segment := builderOf(notes).segment()
			several.Segments = append(several.Segments, segment)
			if err := compacted.Append(segment, dead); err != nil {
				t.Fatal(err)
			}
		}
		query := Parse(text.Draw(t, "query"))
		matches := func(x Index) []Match {
			found, err := x.Search(query)
			if err != nil {
				t.Fatal(err)
			}
			return slices.Collect(found.Best())
		}
		want, got := matches(Index{Segments: []*Segment{builderOf(live).segment()}}), matches(several)
		for i := range got {
			got[i].Doc = slices.Index(liveDocs, got[i].Doc)
		}
		if again := matches(Index{Segments: []*Segment{compacted.segment()}}); !slices.Equal(got, want) || !slices.Equal(again, want) {
			t.Fatalf("one segment gives %v, several %v, and those compacted %v", want, got, again)
		}
		sharing := slices.DeleteFunc(live, func(n note) bool { return query.Shared(n.texts()...) == nil })
		if len(want) != len(sharing) || !slices.IsSortedFunc(want, func(a, b Match) int { return int((b.Score - a.Score) * 1e9) }) {
			t.Fatalf("%d documents share a word, but the matches are %v", len(sharing), want)
		}
	})
}

func TestDamageNeverChangesAnAnswer(t *testing.T) {
	var whole bytes.Buffer
	if size, err := builderOf(samples[:3]).WriteTo(&whole); err != nil || size != int64(whole.Len()) || bytes.Contains(whole.Bytes(), []byte("hook")) {
		t.Fatalf("%d of %d bytes, %v: %q", size, whole.Len(), err, whole.Bytes())
	}
	query := Parse("webhook header lock zebra")
	answer := func(content []byte) (string, error) {
		segment, err := Open(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return "", err
		}
		found, err := Index{Segments: []*Segment{segment}}.Search(query)
		return fmt.Sprint(slices.Collect(found.Best())), err
	}
	want, _ := answer(whole.Bytes())
	for i := range whole.Len() {
		flipped := bytes.Clone(whole.Bytes())
		flipped[i] ^= 0x14
		for _, content := range [][]byte{flipped, whole.Bytes()[:i]} {
			if got, err := answer(content); got != want && !errors.Is(err, ErrDamaged) {
				t.Fatalf("damage at byte %d gives %s, want %s", i, got, want)
			}
		}
	}
}

func TestExcerpt(t *testing.T) {
	filler := strings.Repeat("and so on ", 20)
	for _, c := range []struct{ query, text, want string }{
		{"lock", "a short\n\ttext", "a short text"},
		{"zebra", "first words " + filler, "first words and"},
		{"advisory locks", "a lock " + filler + "take the advisory lock first " + filler, "the advisory lock first"},
		{"备份", strings.Repeat("迁移", 60) + "先备份" + strings.Repeat("迁移", 60), "备份"},
	} {
		if got := Parse(c.query).Excerpt(c.text, 80); !strings.Contains(got, c.want) || len(got) > 80 || !utf8.ValidString(got) {
			t.Errorf("%q gives %q, want it to hold %q", c.query, got, c.want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("parseHTTPHeader URLs a_b-c C++ f# 数据库のキャッシュ e\u0301 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		q := Parse(text)
		if shared := q.Shared(Text{Body, text}); len(text) <= maxQueryBytes && len(shared) != len(q.terms) {
			t.Errorf("%v finds only %q of its own text", q, shared)
		}
		if excerpt := q.Excerpt(text, 30); len(excerpt) > 30 {
			t.Errorf("%q is too long", excerpt)
		}
	})
}
