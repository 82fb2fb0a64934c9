package schema

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s-types/reference/schema/protofile"
)

// A sentence may not have this many words in a row in common with a comment of upstream's.
const borrowedRun = 8

var (
	codeSpan    = regexp.MustCompile("`[^`]+`")
	markup      = regexp.MustCompile(`[\[\]<>]|://`)
	sentenceEnd = regexp.MustCompile(`[.?!]( |$)`)
)

// checkWording fails on each sentence that rustdoc would not show as written, or that is not in our own words.
func checkWording(sentences Rows, upstream []protofile.Sentence) error {
	faults := map[string]string{}
	users := map[[borrowedRun]string][]string{}
	for key, sentence := range sentences {
		if fault := faultOfForm(sentence.Text); fault != "" {
			faults[key] = fault
		}
		for _, run := range runs(sentence.Text) {
			users[run] = append(users[run], key)
		}
	}
	for _, comment := range upstream {
		for _, run := range runs(comment.Text) {
			for _, key := range users[run] {
				if faults[key] == "" {
					faults[key] = fmt.Sprintf("shares %q with %s", strings.Join(run[:], " "), comment.At)
				}
			}
		}
	}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(faults)) {
		problems = append(problems, fmt.Errorf("%s: %s %s", sentences[key].At, key, faults[key]))
	}
	return errors.Join(problems...)
}

func faultOfForm(sentence string) string {
	prose := codeSpan.ReplaceAllString(sentence, "code")
	switch {
	case !utf8.ValidString(sentence) || strings.ContainsFunc(sentence, unicode.IsControl):
		return "has a control character, or is not UTF-8"
	case strings.Contains(prose, "`"):
		return "leaves a backtick open"
	case markup.MatchString(prose):
		return "has a bracket or a URL outside backticks"
	case !strings.HasSuffix(prose, ".") || len(sentenceEnd.FindAllString(prose, -1)) > 2:
		return "is not one or two sentences that end in a full stop"
	}
	return ""
}

// runs ignores case, punctuation and line breaks.
func runs(text string) (all [][borrowedRun]string) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for ; len(words) >= borrowedRun; words = words[1:] {
		all = append(all, [borrowedRun]string(words))
	}
	return all
}
