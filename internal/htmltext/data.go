package htmltext

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

// TypeProperty is the Name of the property that gives an item's type.
const TypeProperty = "@type"

const maxProperties = 2000

// Property is one value of schema.org data.
type Property struct {
	// Of is the property whose item holds this one, such as "departureAirport". It is empty at the top.
	Of          string
	Name, Value string
}

func (r *renderer) microdata(e *element, a *attributes) {
	if a.itemType == "" && a.itemProp == "" || len(r.data) >= maxProperties {
		return
	}
	switch {
	case a.itemType != "":
		e.item = a.itemProp
		r.data = append(r.data, Property{Of: e.item, Name: TypeProperty, Value: a.itemType})
	case a.value != "":
		r.data = append(r.data, Property{Of: e.item, Name: a.itemProp, Value: html.UnescapeString(a.value)})
	case !e.void:
		r.awaited = Property{Of: e.item, Name: a.itemProp}
	}
}

// appendJSONLD flattens a script's JSON. What precedes a syntax error is kept.
func appendJSONLD(data []Property, script string) []Property {
	f := flattener{tokens: json.NewDecoder(strings.NewReader(script)), data: data}
	f.tokens.UseNumber()
	f.value("", "", 0)
	return f.data
}

type flattener struct {
	tokens *json.Decoder
	data   []Property
}

// value reads the value of the property name, and reports whether reading can go on.
func (f *flattener) value(of, name string, depth int) bool {
	token, err := f.tokens.Token()
	if err != nil || depth > 32 || len(f.data) >= maxProperties {
		return false
	}
	open, nested := token.(json.Delim)
	if !nested {
		if token != nil {
			f.data = append(f.data, Property{Of: of, Name: name, Value: fmt.Sprint(token)})
		}
		return true
	}
	if name == "@graph" {
		name = ""
	}
	for f.tokens.More() {
		if open == '[' && !f.value(of, name, depth+1) || open == '{' && !f.member(name, depth+1) {
			return false
		}
	}
	_, err = f.tokens.Token()
	return err == nil
}

func (f *flattener) member(of string, depth int) bool {
	token, _ := f.tokens.Token()
	name, ok := token.(string)
	return ok && f.value(of, name, depth)
}
