package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	nodeCount     = 100
	imagesPerNode = 50
)

func nodeList(s *source) runtime.Object {
	list := &corev1.NodeList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NodeList"}, ListMeta: listMeta()}
	for i := range nodeCount {
		list.Items = append(list.Items, s.node(i))
	}
	return list
}

func (s *source) node(index int) corev1.Node {
	name, addresses := nodeName(index), fmt.Sprintf("2001:db8:%x::/64", index+1)
	node := corev1.Node{
		ObjectMeta: s.objectMeta("", name),
		Spec:       corev1.NodeSpec{PodCIDR: addresses, PodCIDRs: []string{addresses}, ProviderID: "example://machines/" + s.hex(17)},
		Status:     s.nodeStatus(index),
	}
	node.Labels = map[string]string{
		corev1.LabelHostname:           name,
		corev1.LabelArchStable:         "amd64",
		corev1.LabelOSStable:           "linux",
		corev1.LabelInstanceTypeStable: pick(s, "general-16", "memory-16", "compute-16"),
		corev1.LabelTopologyRegion:     "eu-north",
		corev1.LabelTopologyZone:       fmt.Sprintf("eu-north-%c", 'a'+index%3),
		"example.com/pool":             pick(s, namespaces...),
	}
	node.Annotations = map[string]string{
		"csi.volume.kubernetes.io/nodeid":                        fmt.Sprintf(`{"disk.csi.example.com":%q}`, s.hex(17)),
		"node.alpha.kubernetes.io/ttl":                           "0",
		"volumes.kubernetes.io/controller-managed-attach-detach": "true",
	}
	node.ManagedFields = []metav1.ManagedFieldsEntry{
		managedBy("kubelet", "v1", node.CreationTimestamp, node, "metadata", "spec"),
		managedBy("kubelet", "v1", node.CreationTimestamp, node, "status"),
	}
	return node
}

func (s *source) nodeStatus(index int) corev1.NodeStatus {
	memory := 64_000_000 + s.IntN(2_000_000)
	status := corev1.NodeStatus{
		Capacity: quantities("cpu", "16", "memory", fmt.Sprint(memory, "Ki"), "pods", "110",
			"ephemeral-storage", "203056560Ki", "hugepages-1Gi", "0", "hugepages-2Mi", "0"),
		Allocatable: quantities("cpu", "15890m", "memory", fmt.Sprint(memory-3_000_000, "Ki"), "pods", "110",
			"ephemeral-storage", "187136925387", "hugepages-1Gi", "0", "hugepages-2Mi", "0"),
		Addresses: []corev1.NodeAddress{
			{Type: corev1.NodeInternalIP, Address: nodeAddress(index)},
			{Type: corev1.NodeHostName, Address: nodeName(index)},
		},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: 10250}},
		NodeInfo: corev1.NodeSystemInfo{
			MachineID: s.hex(32), SystemUUID: string(s.uid()), BootID: string(s.uid()),
			KernelVersion: "6.12.30-example", OSImage: "Example Linux 12", OperatingSystem: "linux", Architecture: "amd64",
			ContainerRuntimeVersion: "containerd://2.1.4", KubeletVersion: "v1.37.4",
		},
	}
	heartbeat := metav1.NewTime(time.Date(2026, 4, 1, 12, 0, s.IntN(300), 0, time.UTC))
	for _, condition := range []corev1.NodeCondition{
		{Type: corev1.NodeMemoryPressure, Status: "False", Reason: "KubeletHasSufficientMemory", Message: "free memory is above the eviction mark"},
		{Type: corev1.NodeDiskPressure, Status: "False", Reason: "KubeletHasNoDiskPressure", Message: "every disk has room to spare"},
		{Type: corev1.NodePIDPressure, Status: "False", Reason: "KubeletHasSufficientPID", Message: "there are process ids to spare"},
		{Type: corev1.NodeReady, Status: "True", Reason: "KubeletReady", Message: "the node is able to run pods"},
	} {
		condition.LastHeartbeatTime, condition.LastTransitionTime = heartbeat, s.time()
		status.Conditions = append(status.Conditions, condition)
	}
	for range imagesPerNode {
		repository := fmt.Sprintf("images.example.com/%s/%s-%s", pick(s, namespaces...), pick(s, apps...), pick(s, nouns...))
		status.Images = append(status.Images, corev1.ContainerImage{
			Names:     []string{repository + "@sha256:" + s.hex(64), repository + ":" + s.version()},
			SizeBytes: 2_000_000 + s.Int64N(900_000_000),
		})
	}
	slices.SortStableFunc(status.Images, func(a, b corev1.ContainerImage) int { return cmp.Compare(b.SizeBytes, a.SizeBytes) })
	return status
}

// lease is a node's heartbeat, the small object that a cluster writes most often.
func lease(s *source) runtime.Object {
	holder := nodeName(7)
	lease := &coordinationv1.Lease{
		TypeMeta:   metav1.TypeMeta{APIVersion: "coordination.k8s.io/v1", Kind: "Lease"},
		ObjectMeta: s.objectMeta(corev1.NamespaceNodeLease, holder),
	}
	renewed := lease.CreationTimestamp.Add(36*time.Hour + 481_927*time.Microsecond)
	lease.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: holder, UID: s.uid()}}
	lease.Spec = coordinationv1.LeaseSpec{HolderIdentity: &holder, LeaseDurationSeconds: new(int32(40)), RenewTime: new(metav1.NewMicroTime(renewed))}
	lease.ManagedFields = []metav1.ManagedFieldsEntry{managedBy("kubelet", lease.APIVersion, metav1.NewTime(renewed), lease, "metadata", "spec")}
	return lease
}
