package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/serializers"
)

// A conversion is the answer for an input that decodes.
type conversion struct {
	JSON     outcome               `json:"json"`
	Pretty   outcome               `json:"pretty"`
	Proto    outcome               `json:"proto"`
	Adjusted map[string]adjustment `json:"adjusted"`
}

// A refusal is the answer for an input that does not.
type refusal struct {
	Error       string `json:"error"`
	UnknownKind bool   `json:"unknownKind"`
}

// convert answers each request before it reads the next, so a caller may take turns.
func convert(in io.Reader, out io.Writer) error {
	set := serializers.New(apis.Scheme())
	requests, answers := json.NewDecoder(in), json.NewEncoder(out)
	for number := 1; ; number++ {
		var request struct {
			Input []byte `json:"input"`
			// Assumed is the core kind of an input that names none, as a WatchEvent in JSON.
			Assumed string `json:"assumed"`
		}
		switch err := requests.Decode(&request); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("request %d: %w", number, err)
		case request.Input == nil:
			return fmt.Errorf(`request %d: no "input"`, number)
		}
		if err := answers.Encode(answer(set, request.Input, request.Assumed)); err != nil {
			return err
		}
	}
}

func answer(set *serializers.Set, input []byte, assumed string) any {
	var kind schema.GroupVersionKind
	if assumed != "" {
		kind = schema.GroupVersionKind{Version: "v1", Kind: assumed}
	}
	object, err := set.DecodeAs(input, kind)
	if err != nil {
		return refusal{err.Error(), runtime.IsNotRegisteredError(err)}
	}
	plain, adjusted := map[string]outcome{}, map[string]adjustment{}
	wanted := targets{"json": serializers.JSON, "pretty": serializers.Pretty, "proto": serializers.Protobuf}
	reencode(set, object, wanted, plain, adjusted)
	return conversion{plain["json"], plain["pretty"], plain["proto"], adjusted}
}
