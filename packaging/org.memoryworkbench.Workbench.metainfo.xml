<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.memoryworkbench.Workbench</id>
  <name>Memory Workbench</name>
  <summary>Curate a language model's memory by hand</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Memory Workbench turns papers and notes into a small, sourced set of concepts that a language
      model can read. A local model proposes each change. You see it as a diff beside its evidence,
      apply or reject it, and can undo it at any time.
    </p>
  </description>
  <launchable type="desktop-id">org.memoryworkbench.Workbench.desktop</launchable>
  <provides>
    <binary>workbench</binary>
    <mediatype>application/x-memory-workbench</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
