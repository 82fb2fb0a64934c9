package extract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"k8s-types/reference/schema/protofile"
)

// namedTypes lists the package's string types that have constants, each with its constants in source order.
func (x *extractor) namedTypes(fset *token.FileSet, pkg *types.Package) []*protofile.NamedType {
	var constants []*types.Const
	for _, name := range pkg.Scope().Names() {
		if object, ok := pkg.Scope().Lookup(name).(*types.Const); ok && object.Exported() {
			constants = append(constants, object)
		}
	}
	// Files are parsed in parallel, so a bare token.Pos orders them differently from run to run.
	slices.SortFunc(constants, func(a, b *types.Const) int {
		left, right := fset.Position(a.Pos()), fset.Position(b.Pos())
		return cmp.Or(cmp.Compare(left.Filename, right.Filename), cmp.Compare(left.Offset, right.Offset))
	})

	var found []*protofile.NamedType
	byType := map[*types.Named]*protofile.NamedType{}
	for _, object := range constants {
		named, ok := types.Unalias(object.Type()).(*types.Named)
		if !ok || named.Obj().Pkg() != pkg || !named.Obj().Exported() || object.Val().Kind() != constant.String {
			continue
		}
		if byType[named] == nil {
			byType[named] = &protofile.NamedType{Name: named.Obj().Name(), Closed: x.markers[named.Obj().Pos()].has("enum")}
			found = append(found, byType[named])
		}
		entry := protofile.Constant{Name: object.Name(), Value: constant.StringVal(object.Val())}
		byType[named].Constants = append(byType[named].Constants, entry)
	}
	slices.SortFunc(found, func(a, b *protofile.NamedType) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// defaultJSON turns the value of a `+default` marker in pkg into compact JSON.
func defaultJSON(pkg *types.Package, marker string) (string, error) {
	if marker == "" {
		return "", nil
	}
	if reference, ok := strings.CutPrefix(marker, "ref("); ok {
		return constantJSON(pkg, strings.TrimSuffix(reference, ")"))
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(marker)); err != nil {
		return "", fmt.Errorf("+default=%s is not JSON: %w", marker, err)
	}
	return compact.String(), nil
}

// constantJSON resolves "Name" or "import/path.Name".
func constantJSON(pkg *types.Package, reference string) (string, error) {
	path, name := pkg.Path(), reference
	if dot := strings.LastIndex(reference, "."); dot >= 0 {
		path, name = reference[:dot], reference[dot+1:]
	}
	for _, candidate := range append([]*types.Package{pkg}, pkg.Imports()...) {
		object, ok := candidate.Scope().Lookup(name).(*types.Const)
		if !ok || candidate.Path() != path {
			continue
		}
		text, err := json.Marshal(constant.Val(object.Val()))
		if kind := object.Val().Kind(); kind == constant.String || kind == constant.Int || kind == constant.Bool {
			return string(text), err
		}
	}
	return "", fmt.Errorf("+default=ref(%s) names no string, integer or boolean constant", reference)
}
