<?xml version="1.0" encoding="UTF-8"?>
<!-- An agent's jar joins the program's class path, so all but one class lies in a folder that only Boot looks into. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>jar</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory/>
      <includes>
        <include>**/Boot.class</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>clockwise-runtime</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>clockwise-runtime</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <unpack>true</unpack>
    </dependencySet>
  </dependencySets>
</assembly>
