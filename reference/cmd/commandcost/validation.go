package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type object = map[string]any

func compareValidation(command, kubeconform, kubernetes, scratch string) {
	schemas, manifests := filepath.Join(scratch, "schemas"), filepath.Join(scratch, "manifests")
	writeSchemas(filepath.Join(kubernetes, "api/openapi-spec/swagger.json"), schemas)
	peer := []string{"-strict", "-schema-location", schemas + "/{{.ResourceKind}}{{.KindSuffix}}.json"}
	var files []string
	check(filepath.WalkDir(kubernetes, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" && exec.Command(command, "validate", path).Run() == nil &&
			exec.Command(kubeconform, append(peer, path)...).Run() == nil {
			files = append(files, path)
		}
		return err
	}))
	check(os.Mkdir(manifests, 0o700))
	// The peer compiles each schema once, so more files are in its favour.
	for _, count := range []int{len(files), 20 * len(files)} {
		for number := range count {
			text := must(os.ReadFile(files[number%len(files)]))
			check(os.WriteFile(filepath.Join(manifests, fmt.Sprint(number, ".yaml")), text, 0o600))
		}
		var ours, checks, theirs []time.Duration
		for range 9 {
			ours = append(ours, run(nil, command, "validate", manifests).cpu)
			checks = append(checks, run(nil, command, "check", manifests).cpu)
			theirs = append(theirs, run(nil, kubeconform, append(peer, manifests)...).cpu)
		}
		fmt.Printf("%d files, median CPU: kubeconform %v | validate %v = %.1fx | check %v = %.1fx\n", count, median(theirs),
			median(ours), median(theirs).Seconds()/median(ours).Seconds(),
			median(checks), median(theirs).Seconds()/median(checks).Seconds())
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2].Round(time.Millisecond)
}

// writeSchemas makes a strict schema for each kind, with no references, as kubeconform's usual ones are.
func writeSchemas(swagger, folder string) {
	var api struct{ Definitions map[string]object }
	check(json.Unmarshal(must(os.ReadFile(swagger)), &api))
	check(os.Mkdir(folder, 0o700))
	for name, definition := range api.Definitions {
		kinds, _ := definition["x-kubernetes-group-version-kind"].([]any)
		// These schemas refer to themselves.
		if len(kinds) != 1 || strings.Contains(name, "CustomResourceDefinition") || strings.Contains(name, ".Workload") {
			continue
		}
		kind := kinds[0].(object)
		group, _, _ := strings.Cut(kind["group"].(string), ".")
		file := strings.Replace(fmt.Sprintf("%s-%s-%s.json", kind["kind"], group, kind["version"]), "--", "-", 1)
		text := must(json.Marshal(standalone(definition, api.Definitions)))
		check(os.WriteFile(filepath.Join(folder, strings.ToLower(file)), text, 0o600))
	}
}

// standalone leaves descriptions out, which spares the peer from parsing them.
func standalone(schema object, definitions map[string]object) object {
	if reference, ok := schema["$ref"].(string); ok {
		if strings.HasSuffix(reference, ".Quantity") || strings.HasSuffix(reference, ".IntOrString") {
			return object{"type": []string{"string", "number", "null"}}
		}
		return standalone(definitions[strings.TrimPrefix(reference, "#/definitions/")], definitions)
	}
	result := object{"type": []any{schema["type"], "null"}}
	if required, ok := schema["required"]; ok {
		result["required"] = required
	}
	if properties, ok := schema["properties"].(object); ok {
		inner := object{}
		for name, property := range properties {
			inner[name] = standalone(property.(object), definitions)
		}
		result["properties"], result["additionalProperties"] = inner, false
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if inner, ok := schema[key].(object); ok {
			result[key] = standalone(inner, definitions)
		}
	}
	return result
}
