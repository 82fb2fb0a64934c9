package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"k8s-types/reference/schema/protofile"
)

// keepDropped adds to fresh whatever only the released file has, because older clusters still send it.
// It fails on each change that would break a user of the released file.
func keepDropped(released, fresh *protofile.File) error {
	var problems []error
	for _, old := range released.NamedTypes {
		problems = append(problems, keepConstants(old, fresh)...)
	}
	for _, old := range released.Messages {
		if message := fresh.Message(old.Name); message != nil {
			problems = append(problems, keepFields(old, message)...)
		} else {
			old.Options.Flag(protofile.Deprecated, true)
			fresh.Messages = append(fresh.Messages, old)
		}
	}
	for i, problem := range problems {
		problems[i] = fmt.Errorf("proto/%s: %w", fresh.Path, problem)
	}
	return errors.Join(problems...)
}

func keepConstants(old *protofile.NamedType, fresh *protofile.File) (problems []error) {
	named := fresh.NamedType(old.Name)
	if named == nil {
		fresh.NamedTypes = append(fresh.NamedTypes, old)
		return nil
	}
	for _, constant := range old.Constants {
		at := slices.IndexFunc(named.Constants, func(c protofile.Constant) bool { return c.Name == constant.Name })
		if at < 0 {
			named.Constants = append(named.Constants, constant)
		} else if value := named.Constants[at].Value; value != constant.Value {
			problems = append(problems, changed(constant.Name, "value", constant.Value, value))
		}
	}
	return problems
}

func keepFields(old, message *protofile.Message) (problems []error) {
	for _, name := range []string{"kind", "json_only", "custom_json", "array", "plural", "namespaced"} {
		gainsURL := (name == "plural" || name == "namespaced") && !old.Options.Has("plural")
		if before, after := old.Options.Text(name), message.Options.Text(name); before != after && !gainsURL {
			problems = append(problems, changed(old.Name, "option "+name, before, after))
		}
	}
	// Go has hidden the fields of a type that encodes itself, as it did with FieldsV1. The encoding stays.
	if message.Options.Has("custom_json") && len(message.Fields) == 0 {
		message.Fields = old.Fields
	}
	// These numbers are ours and never reach the wire.
	renumber := message.Options.Has("json_only")

	next := 0
	for _, field := range old.Fields {
		where := old.Name + "." + field.Name
		if current := message.Field(field.Name); current != nil {
			next = slices.Index(message.Fields, current) + 1
			if renumber {
				field.Number = current.Number
			}
			problems = append(problems, compareFields(where, field, current)...)
			continue
		}
		for _, other := range message.Fields {
			if other.Number == field.Number && !renumber {
				problems = append(problems, fmt.Errorf("%s was dropped and %s reuses its number %d", where, other.Name, field.Number))
			} else if key := field.JSONName(); key != "" && key == other.JSONName() {
				problems = append(problems, fmt.Errorf("%s was dropped and %s reuses its JSON name %q", where, other.Name, key))
			}
		}
		// Servers no longer know the field, so it is sent only when it is set.
		field.Options.Remove("required", "default_json")
		field.Options.Flag("omitempty", true)
		field.Options.Flag(protofile.Deprecated, true)
		message.Fields = slices.Insert(message.Fields, next, field)
		next++
	}
	if renumber {
		for i, field := range message.Fields {
			field.Number = i + 1
		}
	}
	return problems
}

func compareFields(where string, old, current *protofile.Field) (problems []error) {
	compare := func(what, before, after string) {
		if before != after {
			problems = append(problems, changed(where, what, before, after))
		}
	}
	compare("type", old.FullType(), current.FullType())
	compare("number", strconv.Itoa(old.Number), strconv.Itoa(current.Number))
	compare("presence", presence(old), presence(current))
	if presence(old) != "inline" && presence(current) != "inline" {
		compare("JSON name", old.JSONName(), current.JSONName())
	}
	return problems
}

func presence(field *protofile.Field) string {
	for _, name := range []string{"inline", "pointer"} {
		if field.Options.Has(name) {
			return name
		}
	}
	return "value"
}

func changed(where, what, before, after string) error {
	return fmt.Errorf("%s changed its %s from %q to %q", where, what, before, after)
}
