package main

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	podCount  = 500
	nameLabel = "app.kubernetes.io/name"
)

func podList(s *source) runtime.Object {
	pods := s.pods()
	slices.SortFunc(pods, func(a, b corev1.Pod) int {
		return strings.Compare(a.Namespace+"/"+a.Name, b.Namespace+"/"+b.Name)
	})
	return &corev1.PodList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}, ListMeta: listMeta(), Items: pods}
}

// pods takes each Pod through its life: a controller creates it, admission
// adds fields that no manager owns, and the kubelet reports it running.
func (s *source) pods() []corev1.Pod {
	pods := make([]corev1.Pod, podCount)
	for i := range pods {
		pod, node := &pods[i], s.IntN(nodeCount)
		app, version := pick(s, apps...), s.version()
		pod.ObjectMeta = s.podMeta(app, version)
		pod.Spec = s.podSpec(app, version, node)
		created := managedBy("kube-controller-manager", "v1", pod.CreationTimestamp, pod, "metadata", "spec")
		s.admit(&pod.Spec)
		pod.Status = s.running(pod, node, fmt.Sprintf("%s.%d", []string{"198.51.100", "203.0.113"}[i%2], 1+i/2))
		reported := managedBy("kubelet", "v1", pod.CreationTimestamp, pod, "status")
		pod.Status.QOSClass = corev1.PodQOSBurstable
		pod.ManagedFields = []metav1.ManagedFieldsEntry{created, reported}
	}
	return pods
}

func (s *source) podMeta(app, version string) metav1.ObjectMeta {
	hash := s.hex(10)
	replicaSet := app + "-" + hash
	meta := s.objectMeta(pick(s, namespaces...), replicaSet+"-"+s.hex(5))
	meta.GenerateName, meta.Generation = replicaSet+"-", 1
	meta.Labels = map[string]string{
		nameLabel:                   app,
		"app.kubernetes.io/part-of": meta.Namespace + "-services",
		"app.kubernetes.io/version": version,
		"pod-template-hash":         hash,
	}
	meta.Annotations = map[string]string{
		"example.com/revision": s.hex(64),
		"example.com/metrics":  "true",
		"example.com/tier":     pick(s, "gold", "bulk"),
	}
	meta.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: "apps/v1", Kind: "ReplicaSet", Name: replicaSet, UID: s.uid(),
		Controller: new(true), BlockOwnerDeletion: new(true),
	}}
	return meta
}

func (s *source) podSpec(app, version string, node int) corev1.PodSpec {
	spec := corev1.PodSpec{
		Volumes: []corev1.Volume{
			{Name: "conf", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
				LocalObjectReference: corev1.LocalObjectReference{Name: app}, DefaultMode: new(int32(0o644)),
			}}},
			{Name: "spool", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		},
		Containers:                    []corev1.Container{s.server(app, version)},
		RestartPolicy:                 corev1.RestartPolicyAlways,
		TerminationGracePeriodSeconds: new(int64(30)),
		DNSPolicy:                     corev1.DNSClusterFirst,
		ServiceAccountName:            app,
		DeprecatedServiceAccount:      app,
		NodeName:                      nodeName(node),
		SchedulerName:                 corev1.DefaultSchedulerName,
		EnableServiceLinks:            new(true),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsUser: new(int64(10001)), RunAsNonRoot: new(true),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	if s.percent(50) {
		spec.Containers = append(spec.Containers, s.container("relay", version))
	}
	if s.percent(20) {
		spec.InitContainers = []corev1.Container{s.container("prepare", version)}
	}
	if s.percent(35) {
		spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
				Weight: 50,
				PodAffinityTerm: corev1.PodAffinityTerm{
					LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{nameLabel: app}},
					TopologyKey:   corev1.LabelHostname,
				},
			}},
		}}
	}
	return spec
}

func (s *source) container(name, version string) corev1.Container {
	return corev1.Container{
		Name:  name,
		Image: "images.example.com/release/" + name + ":" + version,
		Resources: corev1.ResourceRequirements{
			Limits:   quantities("memory", pick(s, "768Mi", "1Gi", "4Gi")),
			Requests: quantities("cpu", pick(s, "50m", "200m", "750m", "2"), "memory", pick(s, "96Mi", "256Mi", "640Mi")),
		},
		TerminationMessagePath:   corev1.TerminationMessagePathDefault,
		TerminationMessagePolicy: corev1.TerminationMessageReadFile,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		SecurityContext: &corev1.SecurityContext{
			Capabilities:           &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			ReadOnlyRootFilesystem: new(true), AllowPrivilegeEscalation: new(false),
		},
	}
}

// server is the Pod's main container.
func (s *source) server(app, version string) corev1.Container {
	server := s.container(app, version)
	server.Args = []string{"--settings=/conf/" + app + "/main.toml", "--listen=:8000", "--drain-timeout=20s"}
	server.Ports = []corev1.ContainerPort{
		{Name: "web", ContainerPort: 8000, Protocol: corev1.ProtocolTCP},
		{Name: "telemetry", ContainerPort: 9464, Protocol: corev1.ProtocolTCP},
	}
	for _, i := range s.Perm(len(properties))[:3+s.IntN(8)] {
		name := strings.ToUpper(app + "_" + pick(s, "db", "rpc", "log") + "_" + properties[i])
		server.Env = append(server.Env, corev1.EnvVar{Name: name, Value: s.settingValue()})
	}
	server.Env = append(server.Env,
		corev1.EnvVar{Name: "INSTANCE", ValueFrom: &corev1.EnvVarSource{FieldRef: ownField("metadata.name")}},
		corev1.EnvVar{Name: "SIGNING_KEY", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: app + "-keys"}, Key: "signing",
		}}},
	)
	server.VolumeMounts = []corev1.VolumeMount{
		{Name: "conf", ReadOnly: true, MountPath: "/conf/" + app},
		{Name: "spool", MountPath: "/spool"},
	}
	server.LivenessProbe = probe("/alive", intstr.FromString("web"), 15)
	server.ReadinessProbe = probe("/serving", intstr.FromInt32(8000), 0)
	return server
}

func ownField(path string) *corev1.ObjectFieldSelector {
	return &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: path}
}

func probe(path string, port intstr.IntOrString, delay int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:        corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: port, Scheme: corev1.URISchemeHTTP}},
		InitialDelaySeconds: delay, TimeoutSeconds: 1, PeriodSeconds: 10, SuccessThreshold: 1, FailureThreshold: 3,
	}
}

// admit adds what a server's default admission plugins add.
func (s *source) admit(spec *corev1.PodSpec) {
	volume := "kube-api-access-" + s.hex(5)
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{
		Projected: &corev1.ProjectedVolumeSource{DefaultMode: new(int32(0o644)), Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{ExpirationSeconds: new(int64(3607)), Path: "token"}},
			{ConfigMap: &corev1.ConfigMapProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"},
				Items:                []corev1.KeyToPath{{Key: "ca.crt", Path: "ca.crt"}},
			}},
			{DownwardAPI: &corev1.DownwardAPIProjection{
				Items: []corev1.DownwardAPIVolumeFile{{Path: "namespace", FieldRef: ownField("metadata.namespace")}},
			}},
		}},
	}})
	mount := corev1.VolumeMount{Name: volume, ReadOnly: true, MountPath: "/var/run/secrets/kubernetes.io/serviceaccount"}
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].VolumeMounts = append(containers[i].VolumeMounts, mount)
		}
	}
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{
			Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300)),
		})
	}
	spec.Priority, spec.PreemptionPolicy = new(int32(0)), new(corev1.PreemptLowerPriority)
}

func (s *source) running(pod *corev1.Pod, node int, address string) corev1.PodStatus {
	started := pod.CreationTimestamp
	status := corev1.PodStatus{
		Phase: corev1.PodRunning, StartTime: &started,
		HostIP: nodeAddress(node), HostIPs: []corev1.HostIP{{IP: nodeAddress(node)}},
		PodIP: address, PodIPs: []corev1.PodIP{{IP: address}},
	}
	for _, condition := range []corev1.PodConditionType{
		corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodScheduled,
	} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: started})
	}
	for _, container := range pod.Spec.InitContainers {
		done := s.containerStatus(container)
		done.Started = new(false)
		done.State.Terminated = &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: started, FinishedAt: started, ContainerID: done.ContainerID}
		status.InitContainerStatuses = append(status.InitContainerStatuses, done)
	}
	for _, container := range pod.Spec.Containers {
		live := s.containerStatus(container)
		live.State.Running = &corev1.ContainerStateRunning{StartedAt: started}
		status.ContainerStatuses = append(status.ContainerStatuses, live)
	}
	return status
}

func (s *source) containerStatus(container corev1.Container) corev1.ContainerStatus {
	repository, _, _ := strings.Cut(container.Image, ":")
	status := corev1.ContainerStatus{
		Name: container.Name, Ready: true, Started: new(true), RestartCount: pick[int32](s, 0, 0, 0, 1, 3),
		Image: container.Image, ImageID: repository + "@sha256:" + s.hex(64), ContainerID: "containerd://" + s.hex(64),
		AllocatedResources: container.Resources.Requests, Resources: &container.Resources,
	}
	for _, mount := range container.VolumeMounts {
		mounted := corev1.VolumeMountStatus{Name: mount.Name, MountPath: mount.MountPath, ReadOnly: mount.ReadOnly}
		if mount.ReadOnly {
			mounted.RecursiveReadOnly = new(corev1.RecursiveReadOnlyDisabled)
		}
		status.VolumeMounts = append(status.VolumeMounts, mounted)
	}
	return status
}
