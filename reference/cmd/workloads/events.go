package main

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const eventCount = 1000

func eventList(s *source) runtime.Object {
	list := &corev1.EventList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "EventList"}, ListMeta: listMeta()}
	for range eventCount {
		app, namespace, node := pick(s, apps...), pick(s, namespaces...), nodeName(s.IntN(nodeCount))
		pod := fmt.Sprintf("%s-%s-%s", app, s.hex(10), s.hex(5))
		event := corev1.Event{
			ObjectMeta: s.objectMeta(namespace, pod+"."+s.hex(16)),
			InvolvedObject: corev1.ObjectReference{
				Kind: "Pod", Namespace: namespace, Name: pod, UID: s.uid(), APIVersion: "v1",
				ResourceVersion: fmt.Sprint(s.IntN(2000)), FieldPath: "spec.containers{" + app + "}",
			},
			Reason:  pick(s, "Pulled", "Created", "Started", "Killing", "Unhealthy", "BackOff"),
			Message: s.sentence(), Type: pick(s, "Normal", "Normal", "Warning"), Count: 1 + s.Int32N(40),
			Source:         corev1.EventSource{Component: "kubelet", Host: node},
			FirstTimestamp: s.time(), LastTimestamp: s.time(), ReportingController: "kubelet", ReportingInstance: node,
		}
		event.ManagedFields = []metav1.ManagedFieldsEntry{managedBy("kubelet", "v1", event.CreationTimestamp, event, "involvedObject", "source")}
		list.Items = append(list.Items, event)
	}
	return list
}
