// Package protofile models, prints and parses the subset of proto2 that proto/ is written in.
package protofile

import (
	"slices"
	"strconv"
	"strings"
)

// File is one .proto file. Its imports follow from the types of its fields.
type File struct {
	// Path is relative to proto/.
	Path string
	// Header is the comment that the file starts with, a line each.
	Header     []string
	Package    string
	Options    Options
	NamedTypes []*NamedType
	Messages   []*Message
}

// NamedType is a named Go string type with its constants.
type NamedType struct {
	Name      string
	Closed    bool
	Constants []Constant
}

// Constant is a Go identifier and its value.
type Constant struct {
	Name, Value string
	Sentence    Sentence
}

// Sentence documents a message, a field or a constant.
type Sentence struct {
	Text string
	// At is the file and line that it was read from.
	At string
}

// Message is a message with its fields in JSON order.
type Message struct {
	Name     string
	Options  Options
	Fields   []*Field
	Sentence Sentence
}

// Label says how many values a field holds.
type Label string

// The labels. Map keys are always strings.
const (
	Optional Label = "optional"
	Repeated Label = "repeated"
	Map      Label = "map"
)

// Field is one field. Type is a scalar's name or a message's full name with a leading dot.
type Field struct {
	Label    Label
	Type     string
	Name     string
	Number   int
	Options  Options
	Sentence Sentence
}

// Message returns the message of that name, or nil.
func (f *File) Message(name string) *Message {
	return find(f.Messages, func(m *Message) bool { return m.Name == name })
}

// NamedType returns the named type of that name, or nil.
func (f *File) NamedType(name string) *NamedType {
	return find(f.NamedTypes, func(t *NamedType) bool { return t.Name == name })
}

// Sort puts the named types and the messages in the order of their names.
func (f *File) Sort() {
	slices.SortFunc(f.NamedTypes, func(a, b *NamedType) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(f.Messages, func(a, b *Message) int { return strings.Compare(a.Name, b.Name) })
}

// APIVersion is "v1" or "apps/v1", and empty for a file outside any API group.
func (f *File) APIVersion() string {
	if group := f.Options.Text("group"); group != "" {
		return group + "/" + f.Options.Text("version")
	}
	return f.Options.Text("version")
}

// Field returns the field of that name, or nil.
func (m *Message) Field(name string) *Field {
	return find(m.Fields, func(f *Field) bool { return f.Name == name })
}

// JSONName is the field's key in JSON, and empty for an inline field.
func (f *Field) JSONName() string {
	switch {
	case f.Options.Has("inline"):
		return ""
	case f.Options.Has("json"):
		return f.Options.Text("json")
	}
	return f.Name
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// Deprecated is protobuf's own option. Every other one is from k8s_types/options.proto.
const Deprecated = "deprecated"

// Option is a name without its package, and a value as protobuf spells it.
type Option struct {
	Name, Literal string
}

// Options are printed in the order in which they were added.
type Options []Option

// Flag adds the option if it is on and not there yet.
func (o *Options) Flag(name string, on bool) {
	if on && !o.Has(name) {
		*o = append(*o, Option{name, "true"})
	}
}

// Add adds the option once for each value that is not empty.
func (o *Options) Add(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			*o = append(*o, Option{name, strconv.Quote(value)})
		}
	}
}

// Remove drops every value of the named options.
func (o *Options) Remove(names ...string) {
	*o = slices.DeleteFunc(*o, func(option Option) bool { return slices.Contains(names, option.Name) })
}

// Has reports whether the option is set.
func (o Options) Has(name string) bool {
	return slices.ContainsFunc(o, func(option Option) bool { return option.Name == name })
}

// Text returns the option's first value without quotes, or "".
func (o Options) Text(name string) string {
	for _, option := range o {
		if option.Name == name {
			if text, err := strconv.Unquote(option.Literal); err == nil {
				return text
			}
			return option.Literal
		}
	}
	return ""
}
