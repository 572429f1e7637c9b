<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>{{ name }}</title>
  <updated>{{ updated }}</updated>
  <author><name>{{ name }}</name></author>
  {% for entry in entries %}
  <entry>
    <id>{{ entry.id }}</id>
    <title>{{ entry.title }}</title>
    <updated>{{ entry.updated }}</updated>
    <summary>{{ entry.summary }}</summary>
    <content type="html">{{ entry.content }}</content>
  </entry>
  {% endfor %}
</feed>
