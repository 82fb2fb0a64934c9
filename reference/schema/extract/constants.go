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

type stringConstant struct {
	protofile.Constant
	of *types.TypeName
	at token.Position
}

// stringConstants lists the package's constants of named string types, in source order.
func stringConstants(fset *token.FileSet, pkg *types.Package) []stringConstant {
	var found []stringConstant
	for _, name := range pkg.Scope().Names() {
		object, ok := pkg.Scope().Lookup(name).(*types.Const)
		if !ok || !object.Exported() || object.Val().Kind() != constant.String {
			continue
		}
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && named.Obj().Exported() {
			entry := protofile.Constant{Name: name, Value: constant.StringVal(object.Val())}
			found = append(found, stringConstant{entry, named.Obj(), fset.Position(object.Pos())})
		}
	}
	// Files are parsed in parallel, so a bare token.Pos orders them differently from run to run.
	slices.SortFunc(found, func(a, b stringConstant) int {
		return cmp.Or(cmp.Compare(a.at.Filename, b.at.Filename), cmp.Compare(a.at.Offset, b.at.Offset))
	})
	return found
}

func (x *extractor) addOwnConstants(fset *token.FileSet, pkg *types.Package) {
	for _, found := range stringConstants(fset, pkg) {
		if found.of.Pkg() == pkg {
			named := x.namedType(found.of)
			named.Constants = append(named.Constants, found.Constant)
		}
	}
}

// addForeignConstants adds the new values that pkg gives another package's type, as policy does with CauseType.
func (x *extractor) addForeignConstants(fset *token.FileSet, pkg *types.Package) {
	for _, found := range stringConstants(fset, pkg) {
		if found.of.Pkg() == pkg || x.files[found.of.Pkg().Path()] == nil {
			continue
		}
		named := x.namedType(found.of)
		clashes := func(other protofile.Constant) bool { return other.Name == found.Name || other.Value == found.Value }
		if !slices.ContainsFunc(named.Constants, clashes) {
			named.Constants = append(named.Constants, found.Constant)
		}
	}
}

// namedType finds or adds the type in the file of the package that declares it.
func (x *extractor) namedType(object *types.TypeName) *protofile.NamedType {
	file := x.files[object.Pkg().Path()]
	named := file.NamedType(object.Name())
	if named == nil {
		named = &protofile.NamedType{Name: object.Name(), Closed: x.markers[object.Pos()].has("enum")}
		file.NamedTypes = append(file.NamedTypes, named)
	}
	return named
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
