package protofile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	ignoredLine   = regexp.MustCompile(`^(|syntax = "proto2";|import ` + quoted + `;)$`)
	packageLine   = regexp.MustCompile(`^package ([\w.]+);$`)
	messageLine   = regexp.MustCompile(`^message (\w+) \{$`)
	optionLine    = regexp.MustCompile(`^option (.*);$`)
	fieldLine     = regexp.MustCompile(`^(?:(optional|repeated) ([\w.]+)|map<string, ([\w.]+)>) (\w+) = (\d{1,9})(?: \[(.*)\])?;$`)
	nameLine      = regexp.MustCompile(`^name: "(\w+)"$`)
	constantLine  = regexp.MustCompile(`^constant \{ name: "(\w+)" value: (` + quoted + `)(?: doc: (` + quoted + `))? \}$`)
	leadingOption = regexp.MustCompile(`^(?:\(k8s_types\.(\w+)\)|(deprecated)) = (true|` + quoted + `)(?:, |$)`)

	errUnknownLine  = errors.New("not in the form that the schema writer uses")
	errStrayComment = errors.New("a comment is one line, directly above a message or a field that is not inline")
)

// Parse reads text in the form that Print gives it: one declaration on each line.
func Parse(path, text string) (*File, error) {
	p := parser{file: &File{Path: path}}
	for i, line := range strings.Split(text, "\n") {
		p.at = fmt.Sprintf("%s:%d", path, i+1)
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s: %w", p.at, err)
		}
	}
	if p.message != nil || p.named != nil || p.comment != (Sentence{}) || p.file.Package == "" {
		return nil, fmt.Errorf("%s: the file ends early", path)
	}
	return p.file, nil
}

type parser struct {
	file *File
	at   string
	// comment waits for the declaration on the next line.
	comment Sentence
	// At most one of these is open.
	message *Message
	named   *NamedType
}

func (p *parser) line(line string) error {
	text, isComment := strings.CutPrefix(line, "//")
	switch text = strings.TrimSpace(text); {
	case isComment && p.file.Package == "":
		p.file.Header = append(p.file.Header, text)
	case isComment && p.comment == Sentence{}:
		p.comment = Sentence{text, p.at}
	case isComment:
		return errStrayComment
	default:
		if err := p.declaration(line); err != nil || p.comment == (Sentence{}) {
			return err
		}
		return errStrayComment
	}
	return nil
}

func (p *parser) takeComment() (comment Sentence) {
	comment, p.comment = p.comment, Sentence{}
	return comment
}

func (p *parser) declaration(line string) error {
	switch {
	case ignoredLine.MatchString(line):
		return nil
	case p.message != nil:
		return p.inMessage(line)
	case p.named != nil:
		return p.inNamedType(line)
	}
	if line == "option (k8s_types.named_type) = {" {
		p.named = &NamedType{}
		p.file.NamedTypes = append(p.file.NamedTypes, p.named)
	} else if match := packageLine.FindStringSubmatch(line); match != nil {
		p.file.Package = match[1]
	} else if match := messageLine.FindStringSubmatch(line); match != nil {
		p.message = &Message{Name: match[1], Sentence: p.takeComment()}
		p.file.Messages = append(p.file.Messages, p.message)
	} else if match := optionLine.FindStringSubmatch(line); match != nil {
		return p.file.Options.parse(match[1])
	} else {
		return errUnknownLine
	}
	return nil
}

func (p *parser) inMessage(line string) error {
	if line == "}" {
		p.message = nil
		return nil
	}
	if match := optionLine.FindStringSubmatch(line); match != nil {
		return p.message.Options.parse(match[1])
	}
	match := fieldLine.FindStringSubmatch(line)
	if match == nil {
		return errUnknownLine
	}
	number, err := strconv.Atoi(match[5])
	if err != nil {
		return err
	}
	field := &Field{Label: Label(match[1]), Type: match[2], Name: match[4], Number: number}
	if match[3] != "" {
		field.Label, field.Type = Map, match[3]
	}
	p.message.Fields = append(p.message.Fields, field)
	err = field.Options.parse(match[6])
	if !field.Options.Has("inline") {
		field.Sentence = p.takeComment()
	}
	return err
}

func (p *parser) inNamedType(line string) error {
	if line == "};" {
		p.named = nil
	} else if line == "closed: true" {
		p.named.Closed = true
	} else if match := nameLine.FindStringSubmatch(line); match != nil {
		p.named.Name = match[1]
	} else if match := constantLine.FindStringSubmatch(line); match != nil {
		value, err := strconv.Unquote(match[2])
		doc, docErr := strconv.Unquote(cmp.Or(match[3], `""`))
		p.named.Constants = append(p.named.Constants, Constant{match[1], value, Sentence{doc, p.at}})
		return cmp.Or(err, docErr)
	} else {
		return errUnknownLine
	}
	return nil
}

func (o *Options) parse(text string) error {
	for text != "" {
		match := leadingOption.FindStringSubmatch(text)
		if match == nil {
			return errUnknownLine
		}
		*o = append(*o, Option{match[1] + match[2], match[3]})
		text = text[len(match[0]):]
	}
	return nil
}
