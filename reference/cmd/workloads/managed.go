package main

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// The lists whose items a server tracks one by one, and the keys that it knows them by.
var listKeys = map[string][]string{
	"addresses":       {"type"},
	"conditions":      {"type"},
	"containers":      {"name"},
	"env":             {"name"},
	"initContainers":  {"name"},
	"ownerReferences": {"uid"},
	"podIPs":          {"ip"},
	"ports":           {"containerPort", "protocol"},
	"volumeMounts":    {"mountPath"},
	"volumes":         {"name"},
}

var (
	// Objects that are owned whole; for a list, its items.
	atomic = []string{"fieldRef", "secretKeyRef", "ownerReferences"}
	// Fields that an empty object has too, so that no manager owns the field itself.
	alwaysPresent = []string{"metadata", "spec", "status", "containers"}
	// Metadata that no manager owns.
	identity = []string{"name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"}
)

type tree = map[string]any

// managedBy returns the entry of a manager that wrote these top-level fields of object.
func managedBy(manager, apiVersion string, at metav1.Time, object any, fields ...string) metav1.ManagedFieldsEntry {
	var document tree
	utilruntime.Must(json.Unmarshal(marshal(object), &document))
	for _, name := range identity {
		delete(document["metadata"].(tree), name)
	}
	owned := tree{}
	for _, name := range fields {
		if set := fieldSet(name, document[name]); len(set) > 0 {
			owned["f:"+name] = set
		}
	}
	entry := metav1.ManagedFieldsEntry{
		Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: apiVersion,
		Time: &at, FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(string(marshal(owned))),
	}
	if slices.Contains(fields, "status") {
		entry.Subresource = "status"
	}
	return entry
}

func fieldSet(name string, value any) tree {
	set := tree{}
	switch value := value.(type) {
	case tree:
		if !slices.Contains(atomic, name) {
			for field, child := range value {
				set["f:"+field] = fieldSet(field, child)
			}
		}
	case []any:
		if listKeys[name] == nil {
			break
		}
		for _, item := range value {
			key := tree{}
			for _, field := range listKeys[name] {
				key[field] = item.(tree)[field]
			}
			itemSet := tree{}
			if !slices.Contains(atomic, name) {
				itemSet = fieldSet("", item)
			}
			set["k:"+string(marshal(key))] = itemSet
		}
	}
	if len(set) > 0 && !slices.Contains(alwaysPresent, name) {
		set["."] = tree{}
	}
	return set
}

// marshal is for values built in this program, all of which have a JSON form.
func marshal(value any) []byte {
	data, err := json.Marshal(value)
	utilruntime.Must(err)
	return data
}
