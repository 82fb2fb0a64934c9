package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"text/template"
)

const bundleDocuments = 1000

//go:embed bundle.yaml.tmpl
var bundleTemplates string

// bundle returns manifests as people write them: with comments, keys in no
// sorted order, and a mix of quoting and of block and flow styles.
func bundle(s *source) ([]byte, error) {
	manifests, err := template.New("").Funcs(template.FuncMap{
		"pick":     func(choices ...string) string { return pick(s, choices...) },
		"percent":  s.percent,
		"sentence": s.sentence,
		"setting":  s.settingValue,
		"greeting": func() string { return pick(s, greetings...) },
		"upper":    strings.ToUpper,
		"names": func(least, most int) (names []string) {
			for _, i := range s.Perm(len(nouns))[:least+s.IntN(most-least+1)] {
				names = append(names, nouns[i]+"_"+pick(s, properties...))
			}
			return names
		},
	}).Parse(bundleTemplates)
	if err != nil {
		return nil, err
	}
	kinds := []string{"Deployment", "Service", "ConfigMap"}
	var out bytes.Buffer
	var app struct{ Name, Namespace, Version string }
	for i := range bundleDocuments {
		if i%len(kinds) == 0 {
			app.Name = fmt.Sprintf("%s-%d", pick(s, apps...), i/len(kinds))
			app.Namespace, app.Version = pick(s, namespaces...), s.version()
		}
		if err := manifests.ExecuteTemplate(&out, kinds[i%len(kinds)], app); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
