package extract

import (
	"fmt"
	"go/types"

	"k8s-types/reference/schema/protofile"
)

// shape is a Go type as the schema sees it.
type shape struct {
	label   protofile.Label
	pointer bool
	// element is the type of the value, of a list's items or of a map's values.
	element string
	// stringType is the full name of the element's named string type, if it has one.
	stringType string
}

var scalars = map[types.BasicKind]string{
	types.Bool:    "bool",
	types.Int32:   "int32",
	types.Int64:   "int64",
	types.Float64: "double",
	types.String:  "string",
}

func (x *extractor) shapeOf(goType types.Type, jsonOnly bool) (shape, error) {
	result, element := shape{label: protofile.Optional}, goType
	if !isBytes(goType) && !isWrapper(goType) {
		switch container := goType.Underlying().(type) {
		case *types.Pointer:
			result.pointer, element = true, container.Elem()
		case *types.Slice:
			result.label, element = protofile.Repeated, container.Elem()
		case *types.Map:
			if isString(container.Key()) {
				result.label, element = protofile.Map, container.Elem()
			}
		}
	}
	for _, part := range []types.Type{goType, element} {
		if named, ok := types.Unalias(part).(*types.Named); ok && !isStruct(named) && hasCustomJSON(named) {
			return shape{}, fmt.Errorf("the options cannot state the JSON methods of %s, which is not a struct", named)
		}
	}

	named, isNamed := types.Unalias(element).(*types.Named)
	basic, isBasic := element.Underlying().(*types.Basic)
	anything, isInterface := element.Underlying().(*types.Interface)
	switch {
	case isNamed && isStruct(named), isWrapper(element) && !result.pointer:
		if x.files[named.Obj().Pkg().Path()] == nil {
			return shape{}, fmt.Errorf("%s is needed; add its package to packages.txt", named)
		}
		if !jsonOnly && !hasProtobuf(named) {
			return shape{}, fmt.Errorf("%s has no protobuf form", named)
		}
		x.enqueue(named)
		result.element = "." + fullName(named)
	case isBytes(element) && !result.pointer:
		result.element = "bytes"
	case isBasic && scalars[basic.Kind()] != "":
		result.element = scalars[basic.Kind()]
		if isNamed && isString(named) {
			result.stringType = fullName(named)
		}
	case isInterface && anything.Empty() && jsonOnly && result.label == protofile.Repeated:
		result.element = rawExtension
	default:
		return shape{}, fmt.Errorf("the options cannot state the type %s", goType)
	}
	return result, nil
}

func isStruct(goType types.Type) bool {
	_, ok := goType.Underlying().(*types.Struct)
	return ok
}

func isString(goType types.Type) bool {
	return types.Identical(goType.Underlying(), types.Typ[types.String])
}

func isBytes(goType types.Type) bool {
	return types.Identical(goType.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

// isWrapper is true of a named list, such as Verbs, that protobuf wraps in a message.
func isWrapper(goType types.Type) bool {
	named, ok := types.Unalias(goType).(*types.Named)
	return ok && !isStruct(named) && hasProtobuf(named)
}
