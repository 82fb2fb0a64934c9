// Package extract turns the pinned Go packages into .proto files.
package extract

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"k8s-types/reference/apis"
	"k8s-types/reference/facts"
	"k8s-types/reference/schema/protofile"
)

const (
	metaPath     = "k8s.io/apimachinery/pkg/apis/meta/v1"
	rawExtension = ".k8s.io.apimachinery.pkg.runtime.RawExtension"
)

type extractor struct {
	markers map[token.Pos]markers
	// registered holds the scheme's kinds by their full Go name.
	registered map[string]registeredKind
	resources  map[facts.GroupKind]facts.Resource
	// files is keyed by import path.
	files map[string]*protofile.File
	// queue holds every type that needs a message, in the order of discovery.
	queue []*types.Named
	seen  map[*types.Named]bool
}

type registeredKind struct {
	goType     reflect.Type
	apiVersion string
}

// Files returns one file for each import path, in the same order, and every comment of those packages.
// A field names its string type even if that type has no constants.
func Files(paths []string) ([]*protofile.File, []protofile.Sentence, error) {
	mode := packages.NeedName | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes
	loaded, err := packages.Load(&packages.Config{Mode: mode}, paths...)
	if err != nil {
		return nil, nil, err
	}
	x, err := newExtractor()
	if err != nil {
		return nil, nil, err
	}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, nil, fmt.Errorf("%s: %s", pkg.ID, pkg.Errors[0].Msg)
		}
		for _, file := range pkg.Syntax {
			collectMarkers(pkg.Fset, file, x.markers)
		}
		if err := x.addPackage(pkg.Fset, pkg.Types); err != nil {
			return nil, nil, err
		}
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	var comments []protofile.Sentence
	for _, pkg := range loaded {
		x.addForeignConstants(pkg.Fset, pkg.Types)
		comments = append(comments, commentsOf(pkg)...)
	}
	if err := x.addMessages(); err != nil {
		return nil, nil, err
	}
	files := make([]*protofile.File, len(paths))
	for i, path := range paths {
		if files[i] = x.files[path]; files[i] == nil || len(files[i].Messages) == 0 {
			return nil, nil, fmt.Errorf("%s is not a package of API types", path)
		}
	}
	return files, comments, facts.Correct(files)
}

func commentsOf(pkg *packages.Package) (comments []protofile.Sentence) {
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			start := pkg.Fset.Position(group.Pos())
			at := fmt.Sprintf("%s/%s:%d", pkg.PkgPath, filepath.Base(start.Filename), start.Line)
			comments = append(comments, protofile.Sentence{Text: group.Text(), At: at})
		}
	}
	return comments
}

func newExtractor() (*extractor, error) {
	resources, err := facts.Resources()
	if err != nil {
		return nil, err
	}
	x := &extractor{
		markers:    map[token.Pos]markers{},
		registered: map[string]registeredKind{},
		resources:  resources,
		files:      map[string]*protofile.File{},
		seen:       map[*types.Named]bool{},
	}
	known := apis.Scheme().AllKnownTypes()
	for _, kind := range apis.Kinds() {
		goType := known[kind]
		if goType.Name() != kind.Kind {
			return nil, fmt.Errorf("%v is registered as %s, and a kind must have its type's name", goType, kind.Kind)
		}
		x.registered[goType.PkgPath()+"."+goType.Name()] = registeredKind{goType, kind.GroupVersion().String()}
	}
	return x, nil
}

func (x *extractor) addPackage(fset *token.FileSet, pkg *types.Package) error {
	file := &protofile.File{Path: facts.ReleasedPath(pkg.Path()) + "/generated.proto", Package: protoPackage(pkg)}
	if groupVersion, ok := apis.GroupVersion(pkg.Path()); ok {
		file.Options.Add("group", groupVersion.Group)
		file.Options.Add("version", groupVersion.Version)
	} else if pkg.Scope().Lookup("AddToScheme") != nil {
		return fmt.Errorf("apis/generated.go lacks %s; run `go run ./cmd/imports` first", pkg.Path())
	}
	x.files[pkg.Path()] = file
	x.addOwnConstants(fset, pkg)
	for _, name := range pkg.Scope().Names() {
		object, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || !object.Exported() || object.IsAlias() {
			continue
		}
		named := object.Type().(*types.Named)
		if _, isKind := x.registered[named.String()]; isKind || hasProtobuf(named) || slices.Contains(facts.PlainReplies, named.String()) {
			x.enqueue(named)
		}
	}
	return nil
}

func (x *extractor) enqueue(named *types.Named) {
	if !x.seen[named] {
		x.seen[named] = true
		x.queue = append(x.queue, named)
	}
}

func (x *extractor) addMessages() error {
	var problems []error
	for i := 0; i < len(x.queue); i++ {
		named := x.queue[i]
		file := x.files[named.Obj().Pkg().Path()]
		message, err := x.message(file, named)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		file.Messages = append(file.Messages, message)
	}
	return errors.Join(problems...)
}

func protoPackage(pkg *types.Package) string {
	return strings.NewReplacer("/", ".", "-", "_").Replace(facts.ReleasedPath(pkg.Path()))
}

func fullName(named *types.Named) string {
	return protoPackage(named.Obj().Pkg()) + "." + named.Obj().Name()
}

// hasProtobuf looks for a Reset of the type's own, because Table inherits TypeMeta's protobuf methods.
func hasProtobuf(named *types.Named) bool {
	return declaresMethod(named, "Reset") && hasMethod(named, "MarshalToSizedBuffer")
}

func declaresMethod(named *types.Named, name string) bool {
	return slices.ContainsFunc(slices.Collect(named.Methods()), func(method *types.Func) bool { return method.Name() == name })
}

func hasMethod(named *types.Named, name string) bool {
	return types.NewMethodSet(types.NewPointer(named)).Lookup(nil, name) != nil
}

func hasCustomJSON(named *types.Named) bool {
	return slices.ContainsFunc([]string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"},
		func(name string) bool { return hasMethod(named, name) })
}
