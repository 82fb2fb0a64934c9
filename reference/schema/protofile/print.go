package protofile

import (
	"fmt"
	"strings"
)

// OptionsPath is the file that declares our options, relative to proto/.
const OptionsPath = "k8s_types/options.proto"

// Print returns the file's text.
func Print(file *File, imports []string) string {
	var out strings.Builder
	comment := func(indent, text string) {
		if text != "" {
			fmt.Fprintf(&out, "%s// %s\n", indent, text)
		}
	}
	for _, line := range file.Header {
		comment("", line)
	}
	fmt.Fprintf(&out, "syntax = \"proto2\";\n\npackage %s;\n\n", file.Package)
	for _, path := range imports {
		fmt.Fprintf(&out, "import %q;\n", path)
	}
	fmt.Fprintf(&out, "import %q;\n", OptionsPath)
	if len(file.Options) > 0 {
		out.WriteString("\n")
	}
	for _, option := range file.Options {
		fmt.Fprintf(&out, "option %s;\n", option)
	}
	for _, named := range file.NamedTypes {
		fmt.Fprintf(&out, "\noption (k8s_types.named_type) = {\n  name: %q\n", named.Name)
		if named.Closed {
			out.WriteString("  closed: true\n")
		}
		for _, constant := range named.Constants {
			fmt.Fprintf(&out, "  constant { name: %q value: %q", constant.Name, constant.Value)
			if doc := constant.Sentence.Text; doc != "" {
				fmt.Fprintf(&out, " doc: %q", doc)
			}
			out.WriteString(" }\n")
		}
		out.WriteString("};\n")
	}
	for _, message := range file.Messages {
		out.WriteString("\n")
		comment("", message.Sentence.Text)
		fmt.Fprintf(&out, "message %s {\n", message.Name)
		for _, option := range message.Options {
			fmt.Fprintf(&out, "  option %s;\n", option)
		}
		for _, field := range message.Fields {
			comment("  ", field.Sentence.Text)
			fmt.Fprintf(&out, "  %s;\n", field)
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func (o Option) String() string {
	if o.Name == Deprecated {
		return o.Name + " = " + o.Literal
	}
	return "(k8s_types." + o.Name + ") = " + o.Literal
}

// FullType is the label and the type, as a declaration starts.
func (f *Field) FullType() string {
	if f.Label == Map {
		return "map<string, " + f.Type + ">"
	}
	return string(f.Label) + " " + f.Type
}

func (f *Field) String() string {
	text := fmt.Sprintf("%s %s = %d", f.FullType(), f.Name, f.Number)
	if len(f.Options) == 0 {
		return text
	}
	options := make([]string, len(f.Options))
	for i, option := range f.Options {
		options[i] = option.String()
	}
	return text + " [" + strings.Join(options, ", ") + "]"
}
