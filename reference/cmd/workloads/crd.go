package main

import (
	"fmt"
	"strings"

	extensions "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	schemaBytes = 500_000
	// Schemas within schemas, counting the root and the leaf.
	schemaDepth = 15
)

type schema = extensions.JSONSchemaProps

func crd(s *source) runtime.Object {
	// The root and spec are two levels. One branch is made to reach the full depth.
	spec := s.objectSchema(schemaDepth-1, true)
	for size := len(marshal(spec)); size < schemaBytes; {
		if name := s.camelName(); spec.Properties[name].Type == "" {
			spec.Properties[name] = s.objectSchema(2+s.IntN(7), false)
			size += len(marshal(spec.Properties[name]))
		}
	}
	root := schema{Type: "object", Description: s.description(), Required: []string{"spec"}, Properties: map[string]schema{
		"apiVersion": {Type: "string"}, "kind": {Type: "string"}, "metadata": {Type: "object"},
		"spec": spec, "status": s.objectSchema(3, false),
	}}
	names := extensions.CustomResourceDefinitionNames{Plural: "pipelines", Singular: "pipeline", Kind: "Pipeline", ListKind: "PipelineList"}
	definition := &extensions.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
		ObjectMeta: s.objectMeta("", "pipelines.data.example.com"),
		Spec: extensions.CustomResourceDefinitionSpec{
			Group: "data.example.com", Names: names, Scope: extensions.NamespaceScoped,
			Conversion: &extensions.CustomResourceConversion{Strategy: extensions.NoneConverter},
			Versions: []extensions.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Schema:                   &extensions.CustomResourceValidation{OpenAPIV3Schema: &root},
				Subresources:             &extensions.CustomResourceSubresources{Status: &extensions.CustomResourceSubresourceStatus{}},
				AdditionalPrinterColumns: []extensions.CustomResourceColumnDefinition{{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"}},
			}},
		},
		Status: extensions.CustomResourceDefinitionStatus{AcceptedNames: names, StoredVersions: []string{"v1"}},
	}
	created := definition.CreationTimestamp
	definition.Generation = 1
	definition.Status.Conditions = []extensions.CustomResourceDefinitionCondition{
		{Type: extensions.NamesAccepted, Status: "True", LastTransitionTime: created, Reason: "NoConflicts", Message: "the names were free"},
		{Type: extensions.Established, Status: "True", LastTransitionTime: created, Reason: "InitialNamesAccepted", Message: "the kind is being served"},
	}
	definition.ManagedFields = []metav1.ManagedFieldsEntry{
		managedBy("deployer", definition.APIVersion, created, definition, "spec"),
		managedBy("kube-apiserver", definition.APIVersion, created, definition, "status"),
	}
	return definition
}

func (s *source) description() string {
	text := s.sentence()
	for range pick(s, 0, 0, 1, 1, 2, 3, 6) {
		text += pick(s, " ", "\n", "\n", "\n\n") + s.sentence()
	}
	return text
}

// objectSchema is at most depth levels deep, which must be two or more; exactly that deep if exact.
func (s *source) objectSchema(depth int, exact bool) schema {
	object := schema{Type: "object", Description: s.description(), Properties: map[string]schema{}}
	var name string
	for range 2 + s.IntN(6) {
		name = s.camelName()
		if depth > 2 && s.percent(22) {
			object.Properties[name] = s.nestedSchema(min(depth-1, 6), false)
		} else {
			object.Properties[name] = s.leafSchema()
		}
	}
	if exact && depth > 2 {
		object.Properties[name] = s.nestedSchema(depth-1, true)
	}
	if s.percent(40) {
		object.Required = []string{name}
	}
	if s.percent(8) {
		object.XValidations = extensions.ValidationRules{{
			Rule:    fmt.Sprintf("!has(oldSelf.%s) || has(self.%[1]s)", name),
			Message: name + " cannot be removed once it is set",
		}}
	}
	return object
}

func (s *source) nestedSchema(depth int, exact bool) schema {
	switch roll := s.IntN(10); {
	case roll < 3 && depth > 2:
		items := s.objectSchema(depth-1, exact)
		return schema{Type: "array", Description: s.description(), XListType: new("atomic"), Items: &extensions.JSONSchemaPropsOrArray{Schema: &items}}
	case roll == 3 && !exact:
		values := &extensions.JSONSchemaPropsOrBool{Allows: true, Schema: &schema{Type: "string"}}
		return schema{Type: "object", Description: s.description(), AdditionalProperties: values}
	case roll == 4 && !exact:
		return schema{Description: s.description(), XIntOrString: true, AnyOf: []schema{{Type: "integer"}, {Type: "string"}}}
	default:
		return s.objectSchema(depth, exact)
	}
}

func (s *source) leafSchema() schema {
	leaf := schema{Type: "string", Description: s.description()}
	switch s.IntN(10) {
	case 0:
		leaf.Type = "boolean"
	case 1:
		leaf.Type, leaf.Format = "integer", "int64"
	case 2:
		leaf.Type, leaf.Format, leaf.Minimum, leaf.Maximum = "integer", "int32", new(1.0), new(65535.0)
	case 3:
		for _, i := range s.Perm(len(nouns))[:2+s.IntN(4)] {
			leaf.Enum = append(leaf.Enum, extensions.JSON{Raw: marshal(capital(nouns[i]))})
		}
		leaf.Default = &leaf.Enum[0]
	case 4:
		leaf.Pattern, leaf.MaxLength = `^(`+strings.Join(properties[:3], "|")+`)-\d+(\.\d+)?$`, new(int64(63))
	}
	return leaf
}
