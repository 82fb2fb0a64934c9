package extract

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s-types/reference/schema/protofile"
)

type jsonTag struct {
	name                                string
	absent, inline                      bool
	omitempty, omitzero, quotesItsValue bool
}

func parseJSONTag(member *types.Var, tag reflect.StructTag) jsonTag {
	parts := strings.Split(tag.Get("json"), ",")
	return jsonTag{
		name:   cmp.Or(parts[0], member.Name()),
		absent: tag.Get("json") == "-" || !member.Exported() && !member.Embedded(),
		// Go's JSON gives the word "inline" no meaning: what counts is an embedding without a name.
		inline:         member.Embedded() && parts[0] == "",
		omitempty:      slices.Contains(parts[1:], "omitempty"),
		omitzero:       slices.Contains(parts[1:], "omitzero"),
		quotesItsValue: slices.Contains(parts[1:], "string"),
	}
}

// parseProtobufTag reads the number and the name. The rest of a tag is often wrong.
func parseProtobufTag(member *types.Var, tag string) (number int, name string, err error) {
	parts := strings.Split(tag, ",")
	if len(parts) > 1 {
		number, err = strconv.Atoi(parts[1])
	}
	if err != nil || number < 1 {
		return 0, "", fmt.Errorf("the protobuf tag %q has no field number", tag)
	}
	name = strings.ToLower(member.Name()[:1]) + member.Name()[1:]
	for _, part := range parts[2:] {
		if given, ok := strings.CutPrefix(part, "name="); ok {
			name = given
		}
	}
	return number, name, nil
}

// field describes the next member of owner, or returns nil for one that is never encoded.
func (x *extractor) field(owner *protofile.Message, member *types.Var, tag reflect.StructTag) (*protofile.Field, error) {
	json := parseJSONTag(member, tag)
	wireTag := tag.Get("protobuf")
	onWire := wireTag != "" && wireTag != "-"
	customJSON, jsonOnly := owner.Options.Has("custom_json"), owner.Options.Has("json_only")

	field := &protofile.Field{Name: json.name, Number: len(owner.Fields) + 1}
	switch {
	case !onWire && (json.absent || customJSON):
		return nil, nil
	case isTypeMeta(member, tag):
		return nil, errors.New("the options cannot state a TypeMeta that is not the first member")
	case json.absent && !customJSON:
		return nil, errors.New("the options cannot state a field that is in protobuf and not in JSON")
	case !onWire && !jsonOnly:
		return nil, errors.New("the options cannot state a field that is in JSON and not in protobuf")
	case !jsonOnly:
		var err error
		if field.Number, field.Name, err = parseProtobufTag(member, wireTag); err != nil {
			return nil, err
		}
	}

	shape, err := x.shapeOf(member.Type(), jsonOnly)
	if err != nil {
		return nil, err
	}
	field.Label, field.Type = shape.label, shape.element
	if customJSON {
		field.Options.Flag("pointer", shape.pointer)
		return field, nil
	}
	switch {
	case json.quotesItsValue:
		return nil, errors.New("the options cannot state JSON's `string` option")
	case json.inline && (shape.pointer || !isStruct(member.Type())):
		return nil, errors.New("the options cannot state an inline field that is not a plain struct")
	case json.inline:
		field.Options.Flag("inline", true)
		return field, nil
	}

	if json.name != field.Name {
		field.Options.Add("json", json.name)
	}
	field.Options.Flag("pointer", shape.pointer)
	field.Options.Flag("omitempty", json.omitempty)
	field.Options.Flag("omitzero", json.omitzero)
	marks := x.fieldMarkers(member)
	field.Options.Flag("required", marks.required(json.omitempty || json.omitzero))
	defaultValue, err := defaultJSON(member.Pkg(), marks.first("default"))
	if err != nil {
		return nil, err
	}
	field.Options.Add("default_json", defaultValue)
	field.Options.Add("patch_strategy", tag.Get("patchStrategy"))
	field.Options.Add("merge_key", tag.Get("patchMergeKey"))
	field.Options.Add("list_type", marks.first("listType"))
	// Validation also gives keys to atomic lists, to say that their items are unique.
	if marks.first("listType") == "map" {
		field.Options.Add("list_key", marks.list("listMapKey")...)
	}
	field.Options.Add("map_type", marks.first("mapType", "structType"))
	field.Options.Add("feature_gate", marks.list("featureGate")...)
	field.Options.Add("constants", shape.stringType)
	return field, nil
}

// fieldMarkers adds what a named list, map or scalar says of itself, since no message can carry that.
func (x *extractor) fieldMarkers(member *types.Var) markers {
	merged := markers{}
	if named, ok := types.Unalias(member.Type()).(*types.Named); ok && !isStruct(named) {
		for _, name := range []string{"default", "listType", "listMapKey", "mapType"} {
			if values := x.markers[named.Obj().Pos()].all(name); values != nil && !x.markers[member.Pos()].has(name) {
				merged[name] = values
			}
		}
	}
	for name, values := range x.markers[member.Pos()] {
		merged[name] = values
	}
	return merged
}
