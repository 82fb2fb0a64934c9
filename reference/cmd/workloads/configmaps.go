package main

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	largeConfigMaps = 20
	configMapBytes  = 200_000
	manyKeys        = 2000
)

var greetings = []string{"Schön, dass du da bist", "Déjà connecté", "ようこそ", "Добро пожаловать", "¡Hasta mañana!", "Shipped 🚚"}

func configMapList(s *source) runtime.Object {
	list := &corev1.ConfigMapList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMapList"}, ListMeta: listMeta()}
	for i := range largeConfigMaps {
		data, files := map[string]string{}, 1+s.IntN(5)
		for file := range files {
			data[fmt.Sprintf("%d0-%s.conf", file+1, pick(s, nouns...))] = s.configText(configMapBytes / files)
		}
		list.Items = append(list.Items, s.configMap(fmt.Sprintf("settings-%02d", i), data))
	}
	flags := map[string]string{}
	for len(flags) < manyKeys {
		flags[pick(s, apps...)+"."+pick(s, nouns...)+"."+pick(s, properties...)] = s.settingValue()
	}
	list.Items = append(list.Items, s.configMap("switches", flags))
	return list
}

func (s *source) configMap(name string, data map[string]string) corev1.ConfigMap {
	configMap := corev1.ConfigMap{ObjectMeta: s.objectMeta("tooling", name), Data: data}
	configMap.Labels = map[string]string{nameLabel: pick(s, apps...)}
	configMap.ManagedFields = []metav1.ManagedFieldsEntry{managedBy("deployer", "v1", configMap.CreationTimestamp, configMap, "metadata", "data")}
	return configMap
}

// configText returns sections of settings, at least size bytes in all.
func (s *source) configText(size int) string {
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "# %s\n[%s.%s]\n", s.sentence(), pick(s, apps...), pick(s, nouns...))
		for range 3 + s.IntN(8) {
			var value string
			switch roll := s.IntN(40); {
			case roll == 0:
				value = `"` + pick(s, greetings...) + `"`
			case roll == 1:
				value = fmt.Sprintf(`'%s > %d && path =~ ^/%s/\d+$'`, pick(s, properties...), s.IntN(500), pick(s, nouns...))
			case roll < 20:
				value = `"` + s.settingValue() + `"`
			default:
				value = fmt.Sprint(s.IntN(10_000))
			}
			fmt.Fprintf(&text, "  %s_%s = %s\n", pick(s, nouns...), pick(s, properties...), value)
		}
		text.WriteString("\n")
	}
	return text.String()
}
