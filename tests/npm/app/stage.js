/** Gives a function that draws a material, and reads its colour. */
export function stage(THREE, renderer) {
  renderer.setSize(64, 64);
  document.body.append(renderer.domElement);
  const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2));
  const scene = new THREE.Scene().add(quad, new THREE.AmbientLight(0xffffff, Math.PI));
  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
  return (material) => {
    quad.material = material;
    renderer.render(scene, camera);
    const context = new OffscreenCanvas(64, 64).getContext("2d");
    context.drawImage(renderer.domElement, 0, 0);
    return [...context.getImageData(32, 32, 1, 1).data].slice(0, 3);
  };
}
