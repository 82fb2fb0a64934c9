package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-types/reference/schema/protofile"
)

// Changes has a line for each message, field and constant that the planned tree adds, deprecates or keeps though
// upstream dropped it. The fields of a new or dropped message are not listed again.
func Changes(current, planned Tree) ([]string, error) {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		if !strings.HasSuffix(name, "/generated.proto") || current[name] == planned[name] {
			continue
		}
		before, after := &protofile.File{}, &protofile.File{}
		for file, text := range map[*protofile.File]string{before: current[name], after: planned[name]} {
			if text != "" {
				parsed, err := protofile.Parse(name, text)
				if err != nil {
					return nil, err
				}
				*file = *parsed
			}
		}
		lines = append(lines, changesIn(before, after)...)
	}
	slices.Sort(lines)
	return lines, nil
}

func changesIn(before, after *protofile.File) (lines []string) {
	note := func(holds bool, verb, name string) bool {
		if holds {
			lines = append(lines, fmt.Sprintf("%s: %s.%s", verb, after.Package, name))
		}
		return holds
	}
	gains := func(old, now protofile.Options, option string) bool { return now.Has(option) && !old.Has(option) }
	const kept = "kept, though upstream dropped it"
	for _, named := range after.NamedTypes {
		old := before.NamedType(named.Name)
		for _, constant := range named.Constants {
			isOld := old != nil && slices.ContainsFunc(old.Constants, func(c protofile.Constant) bool { return c.Name == constant.Name })
			note(!isOld, "added", named.Name+"#"+constant.Name)
		}
	}
	for _, message := range after.Messages {
		old := before.Message(message.Name)
		if note(old == nil, "added", message.Name) || note(gains(old.Options, message.Options, protofile.Deprecated), kept, message.Name) {
			continue
		}
		note(gains(old.Options, message.Options, "deprecated_in"), "deprecated", message.Name)
		for _, field := range message.Fields {
			name, was := message.Name+"."+field.Name, old.Field(field.Name)
			_ = note(was == nil, "added", name) || note(gains(was.Options, field.Options, protofile.Deprecated), kept, name)
		}
	}
	return lines
}
