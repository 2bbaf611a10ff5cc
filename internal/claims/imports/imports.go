// Package imports finds the files that a source file imports, without parsing it.
package imports

import (
	"path"
	"slices"
	"strings"
)

// Relative returns the files that a JavaScript, TypeScript or Python file imports by a relative path.
func Relative(from, text string, isFile func(path string) bool) []string {
	var candidates func(line string) [][]string
	switch path.Ext(from) {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		candidates = scriptImports
	case ".py":
		candidates = pythonImports
	default:
		return nil
	}
	var found []string
	for line := range strings.Lines(text) {
		for _, spellings := range candidates(line) {
			if i := slices.IndexFunc(spellings, func(name string) bool { return isFile(path.Join(path.Dir(from), name)) }); i >= 0 {
				found = append(found, path.Join(path.Dir(from), spellings[i]))
			}
		}
	}
	return found
}

// scriptImports returns, for each relative import on a line, the files that it may mean.
func scriptImports(line string) [][]string {
	var imports [][]string
	parts := strings.Split(strings.ReplaceAll(line, "'", `"`), `"`)
	for i := 1; i < len(parts); i += 2 {
		keyword, name := strings.TrimRight(parts[i-1], " ("), parts[i]
		imported := strings.HasSuffix(keyword, "from") || strings.HasSuffix(keyword, "import") || strings.HasSuffix(keyword, "require")
		if !imported || !strings.HasPrefix(name, ".") {
			continue
		}
		spellings := []string{name}
		for _, extension := range []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"} {
			spellings = append(spellings, strings.TrimSuffix(name, ".js")+extension, name+"/index"+extension)
		}
		imports = append(imports, spellings)
	}
	return imports
}

func pythonImports(line string) [][]string {
	words := strings.Fields(strings.NewReplacer(",", " ", "(", " ", ")", " ").Replace(line))
	if len(words) < 3 || words[0] != "from" || words[1][0] != '.' || words[2] != "import" {
		return nil
	}
	module := strings.TrimLeft(words[1], ".")
	above := strings.Repeat("../", len(words[1])-len(module)-1)
	modules := []string{module}
	if module == "" {
		modules = words[3:]
	}
	var imports [][]string
	for _, name := range modules {
		name = above + strings.ReplaceAll(name, ".", "/")
		imports = append(imports, []string{name + ".py", name + "/__init__.py"})
	}
	return imports
}
