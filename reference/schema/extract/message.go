package extract

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"

	"k8s-types/reference/schema/protofile"
)

func (x *extractor) message(file *protofile.File, named *types.Named) (*protofile.Message, error) {
	message := &protofile.Message{Name: named.Obj().Name()}
	marks := x.markers[named.Obj().Pos()]
	layout, isStruct := named.Underlying().(*types.Struct)
	if isStruct && layout.NumFields() > 0 && isTypeMeta(layout.Field(0), reflect.StructTag(layout.Tag(0))) {
		x.addKindOptions(message, file.Options.Text("group"), named)
	}
	message.Options.Flag("json_only", !hasProtobuf(named))
	message.Options.Flag("custom_json", hasCustomJSON(named))
	message.Options.Flag("array", !isStruct)
	message.Options.Flag("atomic", marks.first("structType", "mapType") == "atomic")

	switch {
	case !isStruct:
		if !types.Identical(named.Underlying(), types.NewSlice(types.Typ[types.String])) {
			return nil, fmt.Errorf("%s: only a struct or a []string can be a message", named)
		}
		message.Fields = []*protofile.Field{{Label: protofile.Repeated, Type: "string", Name: "items", Number: 1}}
		return message, nil
	case marks.has("protobuf.embed"):
		scalar := marks.first("protobuf.embed")
		message.Fields = []*protofile.Field{{Label: protofile.Optional, Type: scalar, Name: scalar, Number: 1}}
		return message, nil
	case marks.has("protobuf.as"):
		twin := named.Obj().Pkg().Scope().Lookup(marks.first("protobuf.as"))
		if twin != nil {
			layout, isStruct = twin.Type().Underlying().(*types.Struct)
		}
		if twin == nil || !isStruct {
			return nil, fmt.Errorf("%s: +protobuf.as names no struct", named)
		}
	}

	var problems []error
	for i := range layout.NumFields() {
		if i == 0 && message.Options.Has("kind") {
			continue
		}
		field, err := x.field(message, layout.Field(i), reflect.StructTag(layout.Tag(i)))
		if err != nil {
			problems = append(problems, fmt.Errorf("%s.%s: %w", named, layout.Field(i).Name(), err))
		} else if field != nil {
			message.Fields = append(message.Fields, field)
		}
	}
	return message, errors.Join(problems...)
}

func isTypeMeta(member *types.Var, tag reflect.StructTag) bool {
	return types.Unalias(member.Type()).String() == metaPath+".TypeMeta" && parseJSONTag(member, tag).inline
}
