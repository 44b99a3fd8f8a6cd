<?xml version="1.0" encoding="UTF-8"?>
<!-- The types of nearglow.desktop that shared-mime-info may lack. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <magic><match type="string" offset="0" value="LASF"/></magic>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Parquet table</comment>
    <magic><match type="string" offset="0" value="PAR1"/></magic>
    <glob pattern="*.parquet"/>
  </mime-type>
  <mime-type type="application/x-anndata">
    <comment>AnnData file</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.h5ad"/>
  </mime-type>
  <mime-type type="chemical/x-lammps-dump">
    <comment>LAMMPS dump</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.lammpstrj"/>
  </mime-type>
  <mime-type type="chemical/x-xyz">
    <comment>XYZ coordinates</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.xyz"/>
    <glob pattern="*.extxyz"/>
  </mime-type>
  <mime-type type="application/x-ndjson">
    <comment>JSON Lines</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.jsonl"/>
    <glob pattern="*.ndjson"/>
  </mime-type>
  <mime-type type="application/x-numpy-data">
    <comment>NumPy arrays</comment>
    <glob pattern="*.npy"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-nearglow-session">
    <comment>nearglow session</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.nearglow"/>
  </mime-type>
</mime-info>
