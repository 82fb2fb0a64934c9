package main

import (
	"bytes"

	"k8s.io/apimachinery/pkg/runtime"

	"k8s-types/reference/internal/differences"
	"k8s-types/reference/internal/serializers"
)

// An outcome is the result of one encoding.
type outcome struct {
	Bytes []byte `json:"bytes,omitempty"`
	Error string `json:"error,omitempty"`
}

// An adjustment is what the library must write where it departs from Go.
type adjustment struct {
	outcome
	Differences []string `json:"differences"`
}

// targets names the encodings that are wanted of one decoded object.
type targets map[string]serializers.Format

func encode(set *serializers.Set, object runtime.Object, format serializers.Format) outcome {
	data, err := set.Encode(object, format)
	if err != nil {
		return outcome{Error: err.Error()}
	}
	return outcome{Bytes: data}
}

// reencode records Go's outcome for each target. It then applies the named
// differences to object one by one, and records those that change an outcome.
func reencode(set *serializers.Set, object runtime.Object, wanted targets, plain map[string]outcome, adjusted map[string]adjustment) {
	for name, format := range wanted {
		plain[name] = encode(set, object, format)
	}
	for _, rule := range differences.Rules {
		if !rule.Apply(object) {
			continue
		}
		for name, format := range wanted {
			before, ok := adjusted[name]
			if !ok {
				before.outcome = plain[name]
			}
			if after := encode(set, object, format); !bytes.Equal(after.Bytes, before.Bytes) {
				adjusted[name] = adjustment{after, append(before.Differences, rule.Name)}
			}
		}
	}
}
