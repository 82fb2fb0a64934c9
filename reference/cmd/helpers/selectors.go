package main

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

type selectorRequest struct {
	Text     *string
	Selector *metav1.LabelSelector
	Sets     []map[string]string
}

func answerLabels(request selectorRequest) object {
	selector, err := metav1.LabelSelectorAsSelector(request.Selector)
	if request.Text != nil {
		selector, err = labels.Parse(*request.Text)
	}
	if err != nil {
		return nil
	}
	matches := []bool{}
	for _, set := range request.Sets {
		matches = append(matches, selector.Matches(labels.Set(set)))
	}
	return object{"string": selector.String(), "matches": matches}
}

func answerFields(request selectorRequest) object {
	selector, err := fields.ParseSelector(*request.Text)
	if err != nil {
		return nil
	}
	matches, requirements := []bool{}, [][]any{}
	for _, set := range request.Sets {
		matches = append(matches, selector.Matches(fields.Set(set)))
	}
	for _, term := range selector.Requirements() {
		requirements = append(requirements, []any{term.Field, term.Operator, term.Value})
	}
	return object{"string": selector.String(), "matches": matches, "requirements": requirements}
}

func answerNodes(request struct {
	Spec corev1.PodSpec
	Node corev1.Node
}) object {
	affinity := request.Spec.Affinity.NodeAffinity
	answer := object{
		"matches": unless(nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: request.Spec}).Match(&request.Node)),
		"valid":   true,
		"score":   nil,
	}
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		_, err := nodeaffinity.NewNodeSelector(required)
		answer["valid"] = err == nil
	}
	preferred, err := nodeaffinity.NewPreferredSchedulingTerms(affinity.PreferredDuringSchedulingIgnoredDuringExecution)
	if err == nil {
		answer["score"] = preferred.Score(&request.Node)
	}
	return answer
}

func answerToleration(request struct {
	Toleration corev1.Toleration
	Taint      corev1.Taint
}) object {
	// The zero logger discards.
	return object{"tolerates": request.Toleration.ToleratesTaint(klog.Logger{}, &request.Taint, true)}
}
