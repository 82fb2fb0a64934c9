package main

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/resource"
)

func answerName(name string) object {
	return object{
		"subdomain":     len(validation.IsDNS1123Subdomain(name)) == 0,
		"label":         len(validation.IsDNS1123Label(name)) == 0,
		"rfc1035":       len(validation.IsDNS1035Label(name)) == 0,
		"segment":       len(content.IsPathSegmentName(name)) == 0,
		"labelKey":      len(content.IsLabelKey(name)) == 0,
		"labelValue":    len(content.IsLabelValue(name)) == 0,
		"annotationKey": len(apivalidation.ValidateAnnotations(map[string]string{name: ""}, nil)) == 0,
	}
}

func answerConditions(request struct {
	Conditions []metav1.Condition
	Steps      []struct {
		Remove    bool
		Condition metav1.Condition
		Now       metav1.Time
	}
}) object {
	conditions, outcomes := request.Conditions, [][]bool{}
	for _, step := range request.Steps {
		condition, changed := step.Condition, false
		// Go would read the clock here.
		if condition.LastTransitionTime.IsZero() {
			condition.LastTransitionTime = step.Now
		}
		if step.Remove {
			changed = meta.RemoveStatusCondition(&conditions, condition.Type)
		} else {
			changed = meta.SetStatusCondition(&conditions, condition)
		}
		outcomes = append(outcomes, []bool{
			changed,
			meta.FindStatusCondition(conditions, "Ready") != nil,
			meta.IsStatusConditionTrue(conditions, "Ready"),
			meta.IsStatusConditionFalse(conditions, "Ready"),
		})
	}
	return object{"conditions": conditions, "outcomes": outcomes}
}

func answerResources(request struct {
	Pod     corev1.Pod
	Options resource.PodResourcesOptions
}) object {
	// Go's sums can share digits with their inputs, so each gets a Pod of its own.
	return object{
		"requests": resource.PodRequests(request.Pod.DeepCopy(), request.Options),
		"limits":   resource.PodLimits(request.Pod.DeepCopy(), request.Options),
	}
}

func answerStatus(status metav1.Status) object {
	err, results := &errors.StatusError{ErrStatus: status}, []bool{}
	for _, test := range []func(error) bool{
		errors.IsNotFound, errors.IsAlreadyExists, errors.IsConflict, errors.IsInvalid, errors.IsResourceExpired,
		errors.IsGone, errors.IsBadRequest, errors.IsUnauthorized, errors.IsForbidden, errors.IsMethodNotSupported,
		errors.IsNotAcceptable, errors.IsUnsupportedMediaType, errors.IsInternalError, errors.IsServiceUnavailable,
		errors.IsTimeout, errors.IsServerTimeout, errors.IsStoreReadError, errors.IsTooManyRequests,
		errors.IsRequestEntityTooLargeError,
	} {
		results = append(results, test(err))
	}
	answer := object{"tests": results, "delay": nil}
	if seconds, suggested := errors.SuggestsClientDelay(err); suggested {
		answer["delay"] = seconds
	}
	return answer
}
