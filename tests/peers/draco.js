// Google's Draco codec, for making compressed meshes and for three.js to read them with.
import { createRequire } from 'node:module';
import * as THREE from 'three';

const codec = () => createRequire(import.meta.url)('draco3dgltf');

function decode(draco, buffer, attributeIds, attributeTypes) {
  const decoder = new draco.Decoder();
  const mesh = new draco.Mesh();
  decoder.DecodeArrayToMesh(new Int8Array(buffer), buffer.byteLength, mesh);
  const geometry = new THREE.BufferGeometry();
  for (const [name, id] of Object.entries(attributeIds)) {
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    const values = new draco.DracoFloat32Array();
    decoder.GetAttributeFloatForAllPoints(mesh, attribute, values);
    const array = globalThis[attributeTypes[name]].from({ length: values.size() }, (_, i) =>
      values.GetValue(i));
    geometry.setAttribute(name, new THREE.BufferAttribute(array, attribute.num_components()));
  }
  return geometry;
}

// Stands in for three.js's DRACOLoader, which needs web workers.
export const dracoLoader = {
  preload() {},
  async decodeDracoFile(buffer, done, attributeIds, attributeTypes) {
    this.module ??= codec().createDecoderModule();
    done(decode(await this.module, buffer, attributeIds, attributeTypes));
  },
};

// Keeps the order of the vertices, as morph targets need. Attributes are numbered in order.
export async function encode({ triangles, attributes }) {
  const draco = await codec().createEncoderModule();
  const builder = new draco.MeshBuilder();
  const mesh = new draco.Mesh();
  builder.AddFacesToMesh(mesh, triangles.length / 3, new Uint32Array(triangles));
  for (const [name, rows] of Object.entries(attributes)) {
    const shape = [mesh, draco[name] ?? draco.GENERIC, rows.length, rows[0].length];
    if (name.startsWith('JOINTS')) builder.AddUInt16Attribute(...shape, new Uint16Array(rows.flat()));
    else builder.AddFloatAttribute(...shape, new Float32Array(rows.flat()));
  }
  const encoder = new draco.ExpertEncoder(mesh);
  const bytes = new draco.DracoInt8Array();
  encoder.SetEncodingMethod(draco.MESH_SEQUENTIAL_ENCODING);
  const length = encoder.EncodeToDracoBuffer(false, bytes);
  return Array.from({ length }, (_, i) => bytes.GetValue(i) & 0xff);
}
