"""Line diagrams."""
