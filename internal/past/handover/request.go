package handover

import (
	"strings"
	"unicode"
)

// small are the words of a reply that says nothing by itself, such as "yes please, go ahead".
const small = " a again ahead all also an and awesome bye can carry commit continue cool did do done exit fine first for go going good great hello hey hi " +
	"i i'm is it it's its just keep let's lets lgtm like looks lot me much next nice no nope now of ok okay on one option perfect please proceed push quit resume retry right " +
	"s second so sounds sure thank thanks that that's thats the them then this thx to too try very work works worked yeah yep yes you " +
	"changes everything today enough where left off we were job help "

// Substantial reports whether a request says by itself what is wanted.
func Substantial(request string) bool {
	words, telling, wide := 0, 0, 0
	request = request[:min(len(request), 400)]
	command, arguments, _ := strings.Cut(request, " ")
	if strings.HasPrefix(command, "/") && strings.Count(command, "/") == 1 {
		if opensWith(command, " /model /rename /compact /config /resume /theme /effort /export /add-dir /plugin /mcp /permissions /btw ") {
			return false
		}
		request = arguments
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(request), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' }) {
		if words++; !strings.Contains(small, " "+word+" ") {
			telling++
		}
		for _, r := range word {
			if r >= 0x0e00 { // Thai and the scripts after it, most of which put no blank between words
				wide++
			}
		}
	}
	return telling >= 2 && words >= 3 || wide >= 8
}

func isQuestion(request string) bool {
	return strings.HasSuffix(request, "?") || strings.HasSuffix(request, "？") || opensWith(request, " what what's whats why how where when which who is are does explain quick ")
}

// isOrder is also true of one that is put as a question.
func isOrder(request string) bool {
	return request != "" && (!isQuestion(request) || opensWith(request, " can could would will please "))
}

func opensWith(request, words string) bool {
	first, _, _ := strings.Cut(request, " ")
	return strings.Contains(words, " "+strings.ToLower(first)+" ")
}
