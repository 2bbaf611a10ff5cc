package anchor

import (
	"strings"
	"testing"
)

// A stored fingerprint is worth nothing once its lexer gives other tokens. Those of version 1 here were made by the first release.
func TestEachVersionOfTheLexerIsFrozen(t *testing.T) {
	for _, c := range []struct{ name, text, first, second string }{
		{"k.go", "package k\n\nfunc f(a int,\n) string { return `x\ny` + \"z\" }\n",
			"ARZJnohqNiFcyrRQkEL800swOQ8DLQG18KnmvYEtOs5i2UsAAAAAXVUuiGA58VVOmbBodmnTancN6w",
			"AhZJnohqNiFcysPoJehmmnBZOQ4DLQEAtfCp5r2BLTrOYtlLAAAAAF1V0Yif8aqxmU9oiWnTe9ea/Q"},
		{"k.py", "import a\n\n@b\ndef f(c,):\n    '''Doc.'''\n    return (f'{c}', .5)\n",
			"AQCelnLGNRdYIx7TA2vzMyevPxIDNAHXOGIvcPYNOpFKLBIAAAAAb0u5VS4NOfHfJJkuVWY5vhHx",
			"AgCelnLGNRdYI4HYEm6fcXdxPw0DNAEA1zhiL3D2DTqRSiwSAAAAAG9LuVUuDfHfEZmnOR0"},
		{"k.ts", "import a from 'a'\n\nconst f = (b) => ({\n  'c': `${b}`, d: /'/,\n});\n",
			"AQJwArS/ySvKC/kTAczyi1wDQhUDLgF7/Y7HzeDkDbtvyZoAAAAAWVUnLkvxJ+kuTuvfeznQ35U50/Gh",
			"AhJwArS/ySvKC6mhN9HAgVz6Qg0DLgEAe/2Ox83g5A3OV3IYAAAAAFlVJ0u1Vw3fRNDfldMURZk8"},
		{"k.rs", "use a;\n\nfn f<'a>(b: &'a str,) {\n    g(|c| { r\"d\" });\n}\n",
			"ATbI2PxyrAeMgPhbubrHJFlQNxwDLgElKh1JISMpHQd1Ci4AAAAAnVVka4jpLkvfqWuIeDnxThguEQ0RTnbR0/Gh06b4Ges",
			"AjbI2PxyrAeMgG6ZP17B0vebNxkDLgEAJSodSSEjKR0HdQouAAAAAJ1VZGuI6S5L36lriHjxThguEQ0RdtHxodOm+Bnr"},
		{"k.yaml", "a: 1\n\nb:\n- 'c'\n- |\n  # d\n",
			"AQJoiF6MDv3SvNYv9w+CFdxXGQgDEgGz08duAypNMrW1oDcAAAAAS9/86/wRYdA",
			"AgJoiF6MDv3SvIAKmuXUE5kfGQgDEgEAs9PHbgMqTTK1taA3AAAAAEvf/MD8EWHQ"},
		{"k.md", "# A\n\n* _b_ c\n* d\n",
			"AQgcl9itiWBXBUZlpiEZwuUrEQUDCwEmLKFM2x7cGC1ijMQAAAAAtG8NtNAUWOMw",
			"AgAcl9itiWBXBeoMkm+PEuxQEQUDCwEAJiyhTNse3BgtYozEAAAAALRLtA3Q"},
	} {
		if a := anchorIn(t, files{c.name: c.text}, c.name+":3-9"); a.Fingerprint != c.first || a.Fingerprint2 != c.second {
			t.Errorf("%s: got %s and %s", c.name, a.Fingerprint, a.Fingerprint2)
		}
	}
}

func TestAnAnchorKeepsItsVerdictsUntilItIsRenewed(t *testing.T) {
	const before = "def f():\n    return g('a')\n"
	requoted, decorated := strings.ReplaceAll(before, "'", `"`), "@cache\n"+before
	old := anchorIn(t, files{"k.py": before}, "k.py:1-2")
	old.Fingerprint2 = ""
	if a, b := old.In(requoted), old.In(decorated); a != Changed || b != Moved {
		t.Errorf("by version 1 they are %s and %s", a, b)
	}
	checker := NewChecker(projectOf(t, files{"k.py": before}))
	renewed, err := checker.Anchor(checker.Check(old).Place)
	must(t, err)
	if a, b := renewed.In(requoted), renewed.In(decorated); a != Unchanged || b != Changed {
		t.Errorf("once renewed they are %s and %s", a, b)
	}
}
