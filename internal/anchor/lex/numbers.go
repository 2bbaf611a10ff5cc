package lex

import "strings"

// numberLength measures the number that text starts with, or is 0.
func numberLength(text string) int {
	digitAt := func(i int) bool { return i < len(text) && isDigit(text[i]) }
	if !digitAt(0) && (text[0] != '.' || !digitAt(1)) {
		return 0
	}
	decimal := !hasAnyPrefix(text, "0x", "0X")
	for i, dotted := 0, false; ; i++ {
		switch {
		case i == len(text):
			return i
		case text[i] == '.' && !dotted && !strings.HasPrefix(text[i:], "..."):
			dotted = true
		case (text[i] == '+' || text[i] == '-') && decimal && text[i-1]|' ' == 'e' && digitAt(i+1):
		case !strings.Contains(wordBytes, text[i:i+1]):
			return i
		}
	}
}

// number gives one spelling to 0XAB and 0xab, to 1E+5 and 1e5, and to .50 and 0.5. Only JavaScript has no 1 beside its 1.0.
func (d dialect) number(text string) string {
	text = strings.ToLower(text)
	if d == golang || strings.HasPrefix(text, "0x") {
		return text
	}
	text = strings.Replace(strings.Replace(text, "e+", "e", 1), "e-0", "e-", 1)
	if whole, exponent, found := strings.Cut(text, "e0"); found && exponent != "" {
		text = whole + "e" + exponent
	}
	whole, fraction, dotted := strings.Cut(text, ".")
	if !dotted {
		return text
	}
	rest := strings.TrimLeft(fraction, "0123456789")
	if fraction = "." + strings.TrimRight(strings.TrimSuffix(fraction, rest), "0"); fraction == "." && d == script {
		fraction = ""
	}
	if whole == "" {
		whole = "0"
	}
	return whole + fraction + rest
}
