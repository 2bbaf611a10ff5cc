package imports

import "strings"

const clineFolder = "memory-bank"

func readCline(r *reader, path string) {
	r.each(descend(path, clineFolder), ".md", func(file, name string) {
		p, ok := r.page(file)
		if !ok {
			return
		}
		like := Entry{Subject: stem(name), Origin: name}
		switch letters(stem(name)) {
		case "projectbrief", "productcontext":
			r.skip("with background")
		case "activecontext", "progress":
			r.skip("with passing state")
			for _, s := range p.under("known issue") {
				if heading := strings.Join(s.trail, ": "); s.text() != "" {
					r.add(Entry{Type: "recurring-issue", Subject: like.Subject + ": " + heading, Insight: s.text(), Origin: name + "#" + heading})
				}
			}
		case "systempatterns":
			like.Type = "architecture-pattern"
			fallthrough
		default:
			r.addPage(like, p, 1)
		}
	})
}
