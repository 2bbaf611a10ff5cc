package anchor

import (
	"strings"
	"testing"
)

// judge anchors all the lines of before, between two other statements, as a learning and as a claim.
func judge(t *testing.T, name, before, after string) (learning, claim State) {
	t.Helper()
	const above, below = "above = 0\n\n", "\n\nbelow = 0\n"
	found, ok := checkText(name, above+before+below, above+after+below, Place{Start: 3, End: 3 + strings.Count(before, "\n")})
	if !ok {
		t.Fatalf("%q cannot be anchored", before)
	}
	return found.State, Code(name, above+after+below).Find(quoteAt(above+before+below, len(above), len(above+before))).State
}

func TestWhatFormattersChangeIsNoChange(t *testing.T) {
	for name, pairs := range map[string][]string{
		"a.py": {
			`x = 'it\'s' + u'a' + R'\d' + '\xAB'`, `x = "it's" + "a" + r"\d" + "\xab"`,
			`f(F'{a+b!r:>3} {d["k"]}')`, `f(f"{a + b!r:>3} {d['k']}")`,
			"f('a '\n  'b')", `f("a b")`,
			"x = '''a\nb'''", "x = \"\"\"a\nb\"\"\"",
			"f(a, [b], {c: d})", "f(\n    a,\n    [b,],\n    {c: d,},\n)",
			"f(a)", "f(\n    a,\n)",
			"x = a and b or c", "x = (\n    a and b\n    or c\n)",
			"if(a):\n  return(b)", "if a:\n    return b",
			"assert a, b + c", "assert a, (\n    b + c\n)",
			"for (a, b) in c or d: e(); f();", "for a, b in (\n    c or d\n):\n    e()\n    f()",
			"x = 1,", "x = (1,)",
			"a, b, = c", "(a, b) = c",
			"a, b = c, d", "(\n    a,\n    b,\n) = (c, d)",
			"from a import b, c", "from a import (\n    b,\n    c,\n)",
			"from . import b", "from . import (\n    b,\n)",
			"with a as b, c as d:\n  pass", "with (\n    a as b,\n    c as d,\n):\n    pass",
			"class A():\n  x = -b**2 + .5 + 1. + 0XFF + 1E+5", "class A:\n    x = -(b**2) + 0.5 + 1.0 + 0xFF + 1e5",
			"f(k=a if b else c)", "f(k=(\n    a if b else c\n))",
			"def f():\n  ''' One.  \n\n  Two.\n  '''", "def f():\n    \"\"\"One.\n\n    Two.\"\"\"",
			"def f():\n  '''One.\n  '''", "def f():\n    \"\"\"One.\"\"\"",
			"x -= a, b", "x -= (\n    a,\n    b,\n)",
		},
		"a.tsx": {
			`f('it\'s', "a")`, `f("it's", 'a');`,
			"f(a, [b], { c })", "f(\n  a,\n  [b,],\n  { c, },\n);",
			"a()\n;[b] = c\nreturn", "a();\n[b] = c;\nreturn;",
			"f(a => a, async b => b)", "f((a) => a, async (b) => b)",
			"return a && b || c", "return (\n  (a && b) ||\n  c\n);",
			"x = a ? b ? 1 : 2 : a * b % c", "x = a ? (b ? 1 : 2) : (a * b) % c",
			"f(() => a = b, () => ({} as T))", "f(() => (a = b), () => ({}) as T)",
			"type A = 'a' | 'b'", "type A =\n  | \"a\"\n  | \"b\";",
			"x = { 'a': 1, b: 2, 'c-d': 3 }", `x = { a: 1, "b": 2, "c-d": 3 }`,
			"enum A { 'B' = 1 }", "enum A { B = 1 }",
			"x = { a, '2': /a/ig }", "x = { a, 2: /a/gi }",
			"interface A { a: 1, b?: 2, c(): void }", "interface A {\n  a: 1;\n  b?: 2;\n  c(): void;\n}",
			"interface A {\n  (a: 1): B\n  (a: 2): C\n}", "interface A {\n  (a: 1): B;\n  (a: 2): C;\n}",
			"function f<A, B>(a: Map<A, Set<B>>) {}", "function f<\n  A,\n  B,\n>(a: Map<\n  A,\n  Set<B>\n>) {}",
			"x = `a ${f( 'b' )}`", "x = `a ${f(\"b\")}`",
			"x = new A + (new B()).c + 1.50 + .5", "x = new A() + new B().c + 1.5 + 0.5",
			";(function () {}())", ";(function () {})();",
			"do a(); while (b)\nc()", "do a();\nwhile (b);\nc();",
			"x = { 'é': 1e-07, '$a': 2 }", "x = { é: 1e-7, $a: 2 }",
			"x = <a href='//b'>see (it), http://c</a>", "x = (\n  <a href=\"//b\">\n    see (it),\n    http://c\n  </a>\n);",
			"x = <p><b>a</b> b</p>", "x = (\n  <p>\n    <b>a</b>{\" \"}\n    b\n  </p>\n);",
			"f = <T,>(a: T) => 'b'", "f = <T,>(a: T) => \"b\";",
			"return a && <p b='c'>It's {d} and it's</p>", "return (\n  a && (\n    <p b=\"c\">\n      It's {d}{\" \"}\n      and it's\n    </p>\n  )\n);",
		},
		"a.go": {
			"if a := 0X1F; (a > 1) { f(a,); return }", "if a := 0x1F; a > 1 {\n\tf(a)\n\treturn\n}",
			"x = ((a + b)) * c", "x = (a + b) * c",
			"for ; a < b; { c(); d() }", "for a < b {\n\tc()\n\td()\n}",
			"type A struct { b int; c string }", "type A struct {\n\tb int\n\tc string\n}",
			"type A interface { B() (map[C]D) }", "type A interface {\n\tB() map[C]D\n}",
			"x = f(a, b) + c.d()", "x = f(\n\ta,\n\tb,\n) +\n\tc.\n\t\td()",
			"func (a A) f() (*B) { g(func() () {}, func() (c.D) {}) }", "func (a A) f() *B { g(func() {}, func() c.D {}) }",
		},
		"a.rs": {
			"fn f<T>(a: T) where T: A { g(a, S { b }) }", "fn f<T,>(\n    a: T,\n) where\n    T: A,\n{\n    g(a, S { b, },)\n}",
			"match a { | A | B => b, C => return, D => { c(); }, }", "match a {\n    A | B => {\n        b\n    }\n    C => {\n        return;\n    }\n    D => {\n        c();\n    }\n}",
			"a.map(|b| b + 1);", "a.map(|b| {\n    b + 1\n});",
			"match a { #[b] | C => d }", "match a {\n    #[b]\n    C => d,\n}",
			"use a::{b};", "use a::b;",
			"extern fn f() { a.0.1 }", "extern \"C\" fn f() {\n    a.0 .1\n}",
		},
		"a.yaml": {
			"a: 'b'\n'c': ['d']", "a: \"b\"\n\"c\": [\"d\"]",
			"a: 'it''s'", `a: "it's"`,
			"a: {b: 1,c: [2,3]}", "a: { b: 1, c: [2, 3] }",
			"a: [b, c]", "a:\n  [\n    b,\n    c,\n  ]",
			"a:\n- b\n- c", "a:\n  - b\n  - c",
			"a:\n    b:\n        - c: 1\n          d: 2", "a:\n  b:\n    - c: 1\n      d: 2",
			"a: one two", "a: one\n  two",
			"a:\n-   b: 1\n    c: 2", "a:\n  - b: 1\n    c: 2",
		},
		"a.vue": {
			"<p a='b'>c</p>\n<script>\nf('a')\n</script>\n<style>\na { b: .5em }\n</style>",
			"<p a=\"b\">c</p>\n<script>\nf(\"a\");\n</script>\n<style>\na {\n  b: 0.5em;\n}\n</style>",
		},
		"a.toml":  {"a = [1, 2]", "a = [\n  1,\n  2,\n]"},
		"a.sh":    {"a|b >c&&d", "a | b > c && d", "f(){ a;}", "f() { a; }"},
		"a.jsonc": {`{"a": [1]}`, `{"a": [1,],}`},
		"a.css":   {"a { b: 'c' .5em #FFF }", "a {\n  b: \"c\" 0.5em #fff;\n}", "a>b,c[d=e]{f:1PX!IMPORTANT}", "a > b,\nc[d=\"e\"] {\n  f: 1px !important;\n}"},
		"a.md":    {"* It is *so* __now__.\n\n|a|\n|-|", "- It is _so_ **now**.\n\n| a   |\n| --- |"},
	} {
		for i := 0; i < len(pairs); i += 2 {
			for _, pair := range [][2]string{{pairs[i], pairs[i+1]}, {pairs[i+1], pairs[i]}} {
				if learning, claim := judge(t, name, pair[0], pair[1]); !learning.Fresh() || !claim.Fresh() {
					t.Errorf("%s: %q, now %q, is %s as a learning and %s as a claim", name, pair[0], pair[1], learning, claim)
				}
			}
		}
	}
}

func TestWhatChangesTheMeaningIsAChange(t *testing.T) {
	for name, pairs := range map[string][]string{
		"a.py": {
			"x = (1,)", "x = (1)",
			"x = 1,", "x = 1",
			"f((1,))", "f((1))",
			"f(a[1,])", "f(a[1])",
			"f((a, b))", "f(a, b)",
			"assert (a, b)", "assert a, b",
			"y = x in (a, b)", "y = x in a, b",
			"x = (a + b) * c", "x = a + b * c",
			"x = a - (b - c)", "x = a - b - c",
			"x = (a ** b) ** c", "x = a ** b ** c",
			"x = (-a) ** b", "x = -a ** b",
			"x = (a < b) == c", "x = a < b == c",
			"x = a is not (b == c)", "x = a is not b == c",
			"x = not (a and b)", "x = not a and b",
			"x = (a if b else c) if d else e", "x = a if b else c if d else e",
			"x = (lambda: a)()", "x = lambda: a()",
			"x = (await a).b", "x = await a.b",
			"x = [(a for a in b)]", "x = [a for a in b]",
			"x = f(a)", "x = f\n(a)",
			"x = {'a': 1}", "x = {a: 1}",
			"x = b'a'", "x = 'a'",
			"x = f'{a}'", "x = '{a}'",
			"x = f'{a = }'", "x = f'{a=}'",
			`x = r'\n'`, `x = '\n'`,
			"x = ['a', 'b']", "x = ['a' 'b']",
			"x = 1.0", "x = 1",
			"x = f", "x = f()",
			"x = '''a\n  b'''", "x = '''a\nb'''",
			"if a: b; c", "if a: b\nc",
			"def f():\n    '''One.'''", "def f():\n    '''Two.'''",
			"def f():\n    return a", "def f():\n    return\n    a",
		},
		"a.ts": {
			"return a", "return\na",
			"return (\n  a\n)", "return\n  a",
			"a;\n(b)", "a\n(b)",
			"a;\n[b] = c", "a\n[b] = c",
			"a;\n-b", "a\n-b",
			"a\n++b", "a++\nb",
			"if (a) b()", "if (a); b()",
			"for (a; ; ) {}", "for (; a; ) {}",
			"x = [a, ,]", "x = [a,]",
			"f((a, b))", "f(a, b)",
			"f(() => ({ a }))", "f(() => { a })",
			"x = (a || b) && c", "x = a || b && c",
			"x = a / (b * c)", "x = a / b * c",
			"x = !(a in b)", "x = !a in b",
			"x = (a ? b : c) ? d : e", "x = a ? b : c ? d : e",
			"x = (a?.b).c", "x = a?.b.c",
			"x = (await a).b", "x = await a.b",
			"x = (a as T).b", "x = a as T.b",
			"x = new (a())()", "x = new a()()",
			"x = new A().b", "x = new A.b",
			"x = of(a).b", "x = of(a.b)",
			"x = f<T>(a) + b", "x = f<T>(a + b)",
			"type A = (B | C)[]", "type A = B | C[]",
			"type A = (() => B) | C", "type A = () => B | C",
			"x = a ? 'b' : c", "x = a ? b : c",
			"x = a ? d + 'b' : c", "x = a ? d + b : c",
			"switch (a) { case 'b': }", "switch (a) { case b: }",
			"x = `${a}`", "x = '${a}'",
			"x = `${'a b'}`", "x = `${'ab'}`",
			"a;\n`b`", "a\n`b`",
			"x = {};\n[a] = b", "x = {}\n[a] = b",
		},
		"a.jsx": {
			"x = <p>a (b)</p>", "x = <p>a b</p>",
			"x = <p>a;</p>", "x = <p>a</p>",
			"x = <p>'a'</p>", `x = <p>"a"</p>`,
			"x = <p>http://a</p>", "x = <p>http://b</p>",
			"x = <p>{a} {b}</p>", "x = <p>{a}{b}</p>",
		},
		"a.css": {"a .b { c: d }", "a.b { c: d }", "a :hover { c: d }", "a:hover { c: d }", "#AB { c: d }", "#ab { c: d }"},
		"a.vue": {"<p>http://a</p>", "<p>http://b</p>", "<script>\nreturn a\n</script>", "<script>\nreturn\na\n</script>"},
		"a.go": {
			"f('a')", `f("a")`, "x = (a + b) * c", "x = a + b * c", "return f()", "return\nf()", "for a; ; {\n}", "for ; a; {\n}",
			"x = f(a)", "x = f\n(a)", "type A struct {\n\tB C\n}", "type A struct {\n\tB\n\tC\n}",
		},
		"a.rs":   {"let a = (1,);", "let a = (1);", "fn f() { g() }", "fn f() { g(); }", "f((a, b));", "f(a, b);", "f('a');", `f("a");`},
		"a.yaml": {"a: '1'", "a: 1", "run: |\n  a: '$b'", "run: |\n  a: \"$b\"", "run: echo '$a'", `run: echo "$a"`, "run: rm a/*", "run: rm a/ *", "a:\n  - b:\n      c: 1", "a:\n  - b:\n    c: 1"},
		"a.sh":   {"echo '$a'", `echo "$a"`, `rm "$a"/b`, `rm "$a" /b`, "a=1", "a= 1"},
		"a.md":   {"```\n- a\n```", "```\n+ a\n```"},
	} {
		for i := 0; i < len(pairs); i += 2 {
			for _, pair := range [][2]string{{pairs[i], pairs[i+1]}, {pairs[i+1], pairs[i]}} {
				learning, claim := judge(t, name, pair[0], pair[1])
				if grew := strings.HasPrefix(pair[1], pair[0]+"\n"); !grew && (!learning.Stale() || !claim.Stale()) {
					t.Errorf("%s: %q, now %q, is %s as a learning and %s as a claim", name, pair[0], pair[1], learning, claim)
				}
			}
		}
	}
}

func TestWhatJoinsTheLinesFromOutside(t *testing.T) {
	for _, c := range []struct {
		name, above, lines, below string
		edit                      [2]string
		fresh                     bool
	}{
		{"a.py", "a()\n\n", "def f():\n    pass", "\n", [2]string{"def", "@cache\ndef"}, false},
		{"a.py", "a()\n\n", "@cache\ndef f():\n    pass", "\n", [2]string{"@", "@route(\n    1,\n)\n# why\n@"}, false},
		{"a.py", "a()\n\n@cache\n", "def f():\n    pass", "\n", [2]string{"@cache\n", ""}, false},
		{"a.py", "a()\n\n@route('a')\n", "def f():\n    pass", "\n", [2]string{"('a')", "(\n    \"a\",\n)"}, true},
		{"a.py", "a()\n\n", "def f():\n    pass", "\n", [2]string{"a()", "@cache\ndef g():\n    pass"}, true},
		{"a.py", "a()\n\n", "def f():\n    pass", "\n", [2]string{"def", "@cache\n\ndef"}, false},
		{"a.py", "a()\n\n@cache\n\n", "def f():\n    pass", "\n", [2]string{"cache\n", "cache"}, true},
		{"a.py", "a()\n\n", "def f():\n    pass", "\n", [2]string{"def", "@hooks[')'].on(1).twice\n#why\ndef"}, false},
		{"a.ts", "class A {\n", "  f() {}", "\n}\n", [2]string{"  f", "  @Get<B>(':)')\n  f"}, false},
		{"A.cs", "class A {\n", "  void F() {}", "\n}\n", [2]string{"  void", "  [Obsolete]\n  void"}, false},
		{"a.ts", "class A {\n", "  f() {}", "\n}\n", [2]string{"  f", "  @Get()\n  f"}, false},
		{"a.ts", "class A {\n", "  f() {}", "\n}\n", [2]string{"  f", "  @Input() name: string\n  f"}, true},
		{"a.rs", "use a;\n\n", "fn f() {}", "\n", [2]string{"fn", "#[cfg(test)]\nfn"}, false},
		{"A.java", "class A {\n", "  void f() {}", "\n}\n", [2]string{"  void", "  @Deprecated\n  void"}, false},
		{"a.ts", "", "const a = load(b)", "\nnext()\n", [2]string{"(b)", "(b)\n  // why\n  .sort()"}, false},
		{"a.ts", "", "const a = b", "\nnext()\n", [2]string{"= b", "= b\n  || c"}, false},
		{"a.ts", "", "const a = b", "\nnext()\n", [2]string{"= b", "= b\n(c)()"}, false},
		{"a.ts", "", "const a = b", "\nnext()\n", [2]string{"= b", "= b\n[c].map(d)"}, false},
		{"a.ts", "", "const a = b", "\nnext()\n", [2]string{"= b", "= b\n;[c].map(d)"}, true},
		{"a.ts", "", "const a = load(b)", "\n  .sort()\n", [2]string{"sort", "reverse"}, true},
		{"a.ts", "x = [\n", "  a,", "\n]\n", [2]string{"a,", "a,\n  ...b,"}, true},
		{"a.ts", "x = [\n", "  a", "\n]\n", [2]string{"a", "a,\n  b"}, true},
		{"a.py", "x = [\n", "    'a',", "\n]\n", [2]string{"'a',", "'a',\n    'b',"}, true},
		{"a.py", "x = (\n", "    load(b)", "\n)\n", [2]string{"(b)", "(b)\n    .sort()"}, false},
		{"a.py", "", "x = load(b)", "\nif a:\n    b\n", [2]string{"if a", "if c"}, true},
		{"a.rs", "", "let a = load(b)", "\n;\n", [2]string{"(b)", "(b)\n    .unwrap()"}, false},
		{"a.kt", "", "val a = load(b)", "\nnext()\n", [2]string{"(b)", "(b)\n    ?.sort()"}, false},
		{"a.sh", "", "make clean", "\nnext\n", [2]string{"clean", "clean \\\n  all"}, false},
	} {
		before := c.above + c.lines + c.below
		after, first := strings.Replace(before, c.edit[0], c.edit[1], 1), 1+strings.Count(c.above, "\n")
		learning, _ := checkText(c.name, before, after, Place{Start: first, End: first + strings.Count(c.lines, "\n")})
		start, end := Trim(before, len(c.above), len(c.above+c.lines))
		claim := Code(c.name, after).Find(quoteAt(before, start, end))
		if after == before || learning.State.Fresh() != c.fresh || claim.State.Fresh() != c.fresh {
			t.Errorf("%q in %q is %s as a learning and %s as a claim", c.lines, after, learning.State, claim.State)
		}
	}
}
