// Command manifests is the oracle for YAML text. It takes one JSON request a line and answers each with one line.
//
//	read   {"input": bytes}  gives the documents that kubectl's stream reader finds, as JSON
//	write  {"input": bytes}  gives the YAML that sigs.k8s.io/yaml writes for that JSON
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"slices"

	yamlv2 "go.yaml.in/yaml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

type request struct {
	Input []byte `json:"input"`
}

type answer struct {
	// Documents are the ones before the first error.
	Documents []string `json:"documents"`
	Error     string   `json:"error"`
	// KeysCollide says that keys of different types, such as 1 and "1", became one, so that the winner is random.
	KeysCollide bool `json:"keys_collide"`
	// KeyPairs has each pair of an object's keys in the order that it has by itself, if those orders have a cycle.
	KeyPairs [][2]string `json:"key_pairs,omitempty"`
}

func main() {
	modes := map[string]func([]byte) answer{"read": read, "write": write}
	if len(os.Args) != 2 || modes[os.Args[1]] == nil {
		log.Fatal("usage: manifests read|write")
	}
	output := bufio.NewWriter(os.Stdout)
	requests, answers := json.NewDecoder(os.Stdin), json.NewEncoder(output)
	for requests.More() {
		var next request
		if err := requests.Decode(&next); err != nil {
			log.Fatal(err)
		}
		if err := answers.Encode(modes[os.Args[1]](next.Input)); err != nil {
			log.Fatal(err)
		}
	}
	if err := output.Flush(); err != nil {
		log.Fatal(err)
	}
}

func write(input []byte) answer {
	text, err := yaml.JSONToYAML(input)
	if err != nil {
		return answer{Documents: []string{}, Error: err.Error()}
	}
	return answer{Documents: []string{string(text)}, KeyPairs: pairsIfCyclic(input)}
}

func pairsIfCyclic(input []byte) (pairs [][2]string) {
	var object map[string]json.RawMessage
	if json.Unmarshal(input, &object) != nil || len(object) < 3 {
		return nil
	}
	keys, followers := slices.Sorted(maps.Keys(object)), make([]int, len(object))
	for i := range keys {
		for j := range i {
			first, second := j, i
			if text, _ := yamlv2.Marshal(map[string]int{keys[i]: 0, keys[j]: 1}); bytes.HasSuffix(text, []byte("1\n")) {
				first, second = i, j
			}
			followers[first]++
			pairs = append(pairs, [2]string{keys[first], keys[second]})
		}
	}
	// Without a cycle, no two keys have the same number of keys after them.
	if slices.Sort(followers); len(slices.Compact(followers)) == len(keys) {
		return nil
	}
	return pairs
}

func decoded(input []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(input), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

func read(input []byte) answer {
	result := answer{Documents: []string{}, KeysCollide: keysCollide(input)}
	stream := utilyaml.NewYAMLOrJSONDecoder(decoded(input), 4096)
	for {
		var document runtime.RawExtension
		if err := stream.Decode(&document); err != nil {
			if !errors.Is(err, io.EOF) {
				result.Error = err.Error()
			}
			return result
		}
		if text := string(bytes.TrimSpace(document.Raw)); text != "" && text != "null" {
			result.Documents = append(result.Documents, text)
		}
	}
}

func keysCollide(input []byte) bool {
	chunks := utilyaml.NewYAMLReader(bufio.NewReader(decoded(input)))
	for {
		chunk, err := chunks.Read()
		if err != nil {
			return false
		}
		var parsed, converted any
		if yamlv2.Unmarshal(chunk, &parsed) == nil && yaml.Unmarshal(chunk, &converted) == nil && countKeys(parsed) != countKeys(converted) {
			return true
		}
	}
}

func countKeys(value any) (count int) {
	switch value := value.(type) {
	case map[any]any:
		for _, child := range value {
			count += 1 + countKeys(child)
		}
	case map[string]any:
		for _, child := range value {
			count += 1 + countKeys(child)
		}
	case []any:
		for _, child := range value {
			count += countKeys(child)
		}
	}
	return count
}
