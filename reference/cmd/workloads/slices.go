package main

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const sliceCount = 100

func endpointSliceList(s *source) runtime.Object {
	list := &discoveryv1.EndpointSliceList{TypeMeta: metav1.TypeMeta{APIVersion: "discovery.k8s.io/v1", Kind: "EndpointSliceList"}, ListMeta: listMeta()}
	for range sliceCount {
		app, namespace := pick(s, apps...), pick(s, namespaces...)
		slice := discoveryv1.EndpointSlice{
			ObjectMeta: s.objectMeta(namespace, app+"-"+s.hex(5)), AddressType: discoveryv1.AddressTypeIPv4,
			Ports: []discoveryv1.EndpointPort{{Name: new("http"), Protocol: new(corev1.ProtocolTCP), Port: new(int32(8080))}},
		}
		slice.Labels = map[string]string{discoveryv1.LabelServiceName: app, discoveryv1.LabelManagedBy: "endpointslice-controller.k8s.io"}
		slice.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Service", Name: app, UID: s.uid(), Controller: new(true)}}
		for range pick(s, 1, 2, 3, 5, 12, 40, 100) {
			node, ready := s.IntN(nodeCount), s.percent(95)
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
				Addresses:  []string{fmt.Sprintf("10.244.%d.%d", node, 2+s.IntN(250))},
				Conditions: discoveryv1.EndpointConditions{Ready: &ready, Serving: &ready, Terminating: new(false)},
				TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: fmt.Sprintf("%s-%s-%s", app, s.hex(10), s.hex(5)), UID: s.uid()},
				NodeName:   new(nodeName(node)), Zone: new(fmt.Sprintf("eu-north-%c", 'a'+node%3)),
			})
		}
		slice.ManagedFields = []metav1.ManagedFieldsEntry{managedBy("kube-controller-manager", list.APIVersion, slice.CreationTimestamp, slice, "metadata")}
		list.Items = append(list.Items, slice)
	}
	return list
}
