package main

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const secretCount = 200

// secretList has passwords, certificates and a few releases of a package manager.
func secretList(s *source) runtime.Object {
	list := &corev1.SecretList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}, ListMeta: listMeta()}
	for i := range secretCount {
		app := pick(s, apps...)
		secret := corev1.Secret{ObjectMeta: s.objectMeta(pick(s, namespaces...), fmt.Sprintf("%s-%s-%d", app, pick(s, nouns...), i))}
		secret.Labels = map[string]string{nameLabel: app}
		switch roll := s.IntN(10); {
		case roll < 6:
			secret.Type, secret.Data = corev1.SecretTypeOpaque, map[string][]byte{"username": []byte(app), "password": []byte(s.hex(32))}
		case roll < 9:
			secret.Type, secret.Data = corev1.SecretTypeTLS, map[string][]byte{"tls.crt": []byte(s.hex(3600)), "tls.key": []byte(s.hex(1700))}
		default:
			secret.Type, secret.Data = "example.com/release.v1", map[string][]byte{"release": []byte(s.hex(8000 + s.IntN(40_000)))}
		}
		secret.ManagedFields = []metav1.ManagedFieldsEntry{managedBy("deployer", "v1", secret.CreationTimestamp, secret, "metadata", "data", "type")}
		list.Items = append(list.Items, secret)
	}
	return list
}
