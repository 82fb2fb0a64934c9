package schema

import (
	"maps"
	"slices"
	"strconv"

	"k8s-types/reference/schema/protofile"
)

// spareNumbers is added to a number that two fields share, since a .proto file cannot have one twice.
const spareNumbers = 1000

// messages go by their full names, with a leading dot.
type messages map[string]*protofile.Message

func messagesOf(files []*protofile.File) messages {
	all := messages{}
	for _, file := range files {
		for _, message := range file.Messages {
			all["."+file.Package+"."+message.Name] = message
		}
	}
	return all
}

// keepTypes gives each field that upstream has moved to another message its released one again, even if upstream has
// dropped that. The released message gains the fields of the new one, so that nothing is lost.
func keepTypes(releasedFiles, freshFiles []*protofile.File) {
	released, all := messagesOf(releasedFiles), messagesOf(freshFiles)
	var restore func(name string)
	restore = func(name string) {
		if all[name] != nil || released[name] == nil {
			return
		}
		home := slices.IndexFunc(freshFiles, func(file *protofile.File) bool { return name == "."+file.Package+"."+released[name].Name })
		restored := *released[name]
		restored.Fields = slices.Clone(restored.Fields)
		all[name], freshFiles[home].Messages = &restored, append(freshFiles[home].Messages, &restored)
		for _, field := range restored.Fields {
			restore(field.Type)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, field := range all[name].Fields {
			if released[name] == nil || released[name].Field(field.Name) == nil || all[field.Type] == nil {
				continue
			}
			if keptType := released[name].Field(field.Name).Type; released[keptType] != nil {
				restore(keptType)
				all.widen(all[name], keptType, field.Type)
				field.Type = keptType
			}
		}
	}
}

func (all messages) widen(owner *protofile.Message, keptType, newType string) {
	kept, wanted := all[keptType], all[newType]
	if kept == nil || wanted == nil || kept == wanted {
		return
	}
	for _, field := range wanted.Fields {
		if twin := kept.Field(field.Name); twin != nil {
			all.widen(owner, twin.Type, field.Type)
			continue
		}
		added := *field
		added.Options = slices.Clone(field.Options)
		if slices.ContainsFunc(kept.Fields, func(other *protofile.Field) bool { return other.Number == field.Number }) {
			added.Number += spareNumbers
			added.Options.Add("shares_number", strconv.Itoa(field.Number))
			owner.Options.Flag("reads_shared_numbers", true)
		}
		kept.Fields = append(kept.Fields, &added)
	}
	// A value that has become one of two pointers must be able to give way to the other.
	if len(wanted.Fields) == 2 && wanted.Fields[0].Options.Has("pointer") && wanted.Fields[1].Options.Has("pointer") {
		if value := kept.Field(wanted.Fields[0].Name); !value.Options.Has("pointer") && !value.Options.Has("omitted_with") {
			value.Options.Add("omitted_with", wanted.Fields[1].Name)
		}
	}
}
