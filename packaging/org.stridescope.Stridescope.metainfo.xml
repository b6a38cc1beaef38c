<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.stridescope.Stridescope</id>
  <name>Stridescope</name>
  <summary>See how the order of memory accesses decides speed</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <developer_name>The Stridescope developers</developer_name>
  <description>
    <p>
      Stridescope runs verified OpenCL experiments on a GPU or CPU and plots them as the sliders
      move. Beside each point it pictures the addresses that the work-items touch, so that students
      see why the curve has its shape.
    </p>
    <p>
      It has lessons, recordings from large GPUs, a presenting mode, lab reports and a kernel editor,
      and can run its experiments on a cluster.
    </p>
  </description>
  <launchable type="desktop-id">org.stridescope.Stridescope.desktop</launchable>
  <provides>
    <binary>stridescope</binary>
    <binary>stridescope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="@packageDay@"/>
  </releases>
</component>
