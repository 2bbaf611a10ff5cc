package shell

import "testing"

func TestLinesThatEdit(t *testing.T) {
	for line, want := range map[string]bool{
		"git grep -l a | xargs sed -i 's/a/b/'":             true,
		"git ls-files -z | xargs -0 -n 1 perl -pi -e x":     true,
		`find . -name '*.go' -exec sed -i.bak s/a/b/ {} \;`: true,
		"echo x >> Makefile":                                true,
		"cat > a.go <<'EOF'\npackage a\nEOF":                true,
		"cat <<EOF > a.go\npackage a\nEOF":                  true,
		"sort a | tee b | head":                             true,
		"echo x > /var/www/shop/index.php":                  true,
		"cp a /private/var/folders/x/T/a":                   false,
		"git mv a b":                                        true,
		"npx prettier --write src":                          true,
		"gofmt -l -w .":                                     true,
		"eslint --fix .":                                    true,
		"gofmt -l .":                                        false,
		"sed -n 1,5p a | grep -i x":                         false,
		"find . | xargs grep -i sed":                        false,
		"go test ./... > /tmp/out 2>&1; rm /tmp/out":        false,
		"make 2>/dev/null | tee build.log":                  false,
		"python3 - <<EOF\nprint(1 > 0)\nEOF":                false,
		"echo 'a > b'":                                      false,
	} {
		if got := Parse(line, "").Edits; got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
