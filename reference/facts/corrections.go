package facts

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"k8s-types/reference/schema/protofile"
)

// A correction replaces one value of a message's option.
type correction struct {
	protoPackage string
	message      string
	option       string
	// An empty `from` adds the option and an empty `to` removes it.
	from, to string
	reason   string
}

var corrections = []correction{
	{
		protoPackage: "k8s.io.api.apps.v1beta1", message: "DeploymentRollback",
		option: "replacement", from: "apps/v1 DeploymentRollback",
		reason: "apps/v1 has no such kind",
	},
	{
		protoPackage: "k8s.io.api.discovery.v1beta1", message: "EndpointSliceList",
		option: "replacement", from: "discovery.k8s.io/v1 EndpointSlice", to: "discovery.k8s.io/v1 EndpointSliceList",
		reason: "a list is replaced by a list",
	},
	{
		protoPackage: "k8s.io.api.networking.v1beta1", message: "IngressClass",
		option: "replacement", from: "networking.k8s.io/v1 IngressClassList", to: "networking.k8s.io/v1 IngressClass",
		reason: "an object is not replaced by its list",
	},
	{
		protoPackage: "k8s.io.api.storage.v1beta1", message: "CSINodeList",
		option: "replacement", from: "storage.k8s.io/v1 CSINode", to: "storage.k8s.io/v1 CSINodeList",
		reason: "a list is replaced by a list",
	},
}

// Correct applies every correction, and fails on each one that has nothing left to fix.
func Correct(files []*protofile.File) error {
	var problems []error
	for _, fix := range corrections {
		if !fix.apply(files) {
			problems = append(problems, fmt.Errorf("facts/corrections.go: the correction to %s of %s.%s no longer applies (%s); remove it",
				fix.option, fix.protoPackage, fix.message, fix.reason))
		}
	}
	return errors.Join(problems...)
}

func (c correction) apply(files []*protofile.File) bool {
	for _, file := range files {
		message := file.Message(c.message)
		if file.Package != c.protoPackage || message == nil {
			continue
		}
		at := slices.Index(message.Options, protofile.Option{Name: c.option, Literal: strconv.Quote(c.from)})
		switch {
		case c.from == "" && !message.Options.Has(c.option):
			message.Options.Add(c.option, c.to)
		case at < 0:
			return false
		case c.to == "":
			message.Options = slices.Delete(message.Options, at, at+1)
		default:
			message.Options[at].Literal = strconv.Quote(c.to)
		}
		return true
	}
	return false
}
