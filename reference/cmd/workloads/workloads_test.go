package main

import (
	"bytes"
	"maps"
	"testing"

	extensions "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/serializers"
)

func generated(t *testing.T) map[string][]byte {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryRunWritesTheSameBytes(t *testing.T) {
	if !maps.EqualFunc(generated(t), generated(t), bytes.Equal) {
		t.Error("two runs differ")
	}
}

func TestEachPairHoldsOneObject(t *testing.T) {
	files, codecs := generated(t), serializers.New(apis.Scheme())
	for _, name := range []string{"pods", "nodes", "configmaps", "lease", "crd", "secrets", "events", "slices"} {
		for from, to := range map[string]string{".pb": ".json", ".json": ".pb"} {
			object, err := codecs.Decode(files[name+from])
			if err != nil {
				t.Fatal(name, err)
			}
			encoder := map[string]runtime.Encoder{".pb": codecs.Protobuf, ".json": codecs.JSON}[to]
			if data, err := runtime.Encode(encoder, object); err != nil || !bytes.Equal(data, files[name+to]) {
				t.Errorf("%s%s does not convert to its twin (error: %v)", name, from, err)
			}
		}
	}
}

func TestBundleIsStrictlyValid(t *testing.T) {
	strict := json.NewSerializerWithOptions(json.DefaultMetaFactory, apis.Scheme(), apis.Scheme(), json.SerializerOptions{Yaml: true, Strict: true})
	documents := bytes.Split(generated(t)["bundle.yaml"], []byte("\n---\n"))
	if len(documents) != bundleDocuments {
		t.Errorf("%d documents", len(documents))
	}
	for i, document := range documents {
		if _, err := runtime.Decode(strict, document); err != nil {
			t.Fatalf("document %d: %v", i, err)
		}
	}
}

func depthOf(s schema) int {
	deepest := 0
	for _, property := range s.Properties {
		deepest = max(deepest, depthOf(property))
	}
	if s.Items != nil {
		deepest = max(deepest, depthOf(*s.Items.Schema))
	}
	return deepest + 1
}

func TestSchemaHasItsFullDepth(t *testing.T) {
	definition := crd(newSource("crd")).(*extensions.CustomResourceDefinition)
	if depth := depthOf(*definition.Spec.Versions[0].Schema.OpenAPIV3Schema); depth != schemaDepth {
		t.Errorf("depth is %d", depth)
	}
}
