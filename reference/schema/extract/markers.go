package extract

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// markers holds the `+name=value` lines of a comment. A bare `+name` has the value "".
type markers map[string][]string

// A stability wrapper only says how far along a marker's enforcement is.
var stabilityWrapper = regexp.MustCompile(`^\+k8s:(?:alpha|beta)(?:\([^)]*\))?=\s*`)

func parseMarkers(groups ...*ast.CommentGroup) markers {
	found := markers{}
	for _, group := range groups {
		for line := range strings.Lines(group.Text()) {
			line = stabilityWrapper.ReplaceAllString(strings.TrimSpace(line), "")
			line, isMarker := strings.CutPrefix(line, "+")
			if !isMarker {
				continue
			}
			declarative := strings.HasPrefix(line, "k8s:")
			if declarative {
				line, _, _ = strings.Cut(line, " //")
				line, _, _ = strings.Cut(line, " #")
			}
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			if text, err := strconv.Unquote(value); err == nil && declarative {
				value = text
			}
			found[name] = append(found[name], value)
		}
	}
	return found
}

// all returns the values of `+name`, or else those of `+k8s:name`.
func (m markers) all(name string) []string {
	if values, ok := m[name]; ok {
		return values
	}
	return m["k8s:"+name]
}

func (m markers) has(name string) bool {
	return len(m.all(name)) > 0
}

// first returns the first value of the first name that is present.
func (m markers) first(names ...string) string {
	for _, name := range names {
		if values := m.all(name); len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

// list splits every value at its commas, and drops repeats.
func (m markers) list(name string) []string {
	var items []string
	for _, value := range m.all(name) {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
	}
	return items
}

// required decides as Kubernetes' OpenAPI generator does. The `+k8s:` forms speak only when the plain ones are silent.
func (m markers) required(omitted bool) bool {
	for _, prefix := range []string{"", "k8s:"} {
		if _, ok := m[prefix+"required"]; ok {
			return true
		}
		if _, ok := m[prefix+"optional"]; ok {
			return false
		}
	}
	return !omitted
}

// collectMarkers files the markers of each type and struct field under the position of its name.
func collectMarkers(fset *token.FileSet, file *ast.File, into map[token.Pos]markers) {
	line := func(pos token.Pos) int { return fset.Position(pos).Line }
	// Comments in the first column, by their last line.
	endingAt := map[int]*ast.CommentGroup{}
	for _, group := range file.Comments {
		if fset.Position(group.Pos()).Column == 1 {
			endingAt[line(group.End())] = group
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return false
		case *ast.GenDecl:
			start := node.Pos()
			if node.Doc != nil {
				start = node.Doc.Pos()
			}
			for _, spec := range node.Specs {
				spec, isType := spec.(*ast.TypeSpec)
				if isType && node.Lparen.IsValid() {
					into[spec.Name.Pos()] = parseMarkers(spec.Doc)
				} else if isType {
					// A type's markers may also stand in a block of their own, one blank line above its doc.
					into[spec.Name.Pos()] = parseMarkers(endingAt[line(start)-2], node.Doc)
				}
			}
		case *ast.Field:
			for _, name := range node.Names {
				into[name.Pos()] = parseMarkers(node.Doc)
			}
			if len(node.Names) == 0 {
				into[embeddedName(node.Type)] = parseMarkers(node.Doc)
			}
		}
		return true
	})
}

func embeddedName(expr ast.Expr) token.Pos {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return embeddedName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Pos()
	}
	return expr.Pos()
}
